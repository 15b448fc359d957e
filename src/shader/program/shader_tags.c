/* A page often keeps a library, such as noise, in a tag of its own, and joins it to its shaders as it runs. Where the
 * script does that in plain sight, the string that it makes is already whole (script/tags.c). Where it does not, as
 * when the script is in another file, the shader is linked as a program is: a tag with no main is taken in if it
 * defines a function that is called and is not yet defined, and then the same is done for what that tag calls. */
#include "shader/program/shader_tags.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/string_map.h"
#include "shader/program/line_reader.h"
#include "shader/script/tags.h"

typedef struct {
    glsl_source *source;
    const script_string *tags;
    string_map first_tag, last_tag; /* for each function, the places of the tags that define it, from 1 */
    string_map defined;             /* the functions of all that has been taken in */
    const include_opts *opts;
    error *err;
} linker;

/* Takes `rest` to the end of the next function's head, and returns the name. It is empty if there are no more. */
static text_span next_definition(text_span *rest) {
    text_span type = {0}, name = {0}, candidate = {0};
    for (text_span token; span_length(token = token_next_in_code(rest)); type = name, name = token) {
        if (span_is(token, "("))
            candidate = token_is_name(type) && token_is_name(name) ? name : (text_span){0};
        if (span_is(token, "{") && span_is(name, ")") && span_length(candidate) &&
            !span_is_among(candidate, "if for while switch"))
            return candidate;
    }
    return (text_span){0};
}

static size_t look_up(const string_map *map, text_span name) {
    return string_map_get_n(map, name.start, span_length(name));
}

static void index_tag(linker *l, size_t tag) {
    char *code = lines_without_comments(text_string(&l->tags[tag].text.code));
    text_span rest = span_of(code);
    const bool is_library = !token_find(rest, span_of("main"));
    for (text_span name; is_library && span_length(name = next_definition(&rest));) {
        if (!look_up(&l->first_tag, name))
            string_map_set_n(&l->first_tag, name.start, span_length(name), tag + 1);
        string_map_set_n(&l->last_tag, name.start, span_length(name), tag + 1);
    }
    free(code);
}

static bool add_with_libraries(linker *l, const script_string *string, int depth);

/* Functions that two tags define are left for the second round, since a tag that is needed anyway may settle them. */
static bool add_libraries_of(linker *l, const glsl_source *code, bool is_second_round, int depth) {
    text_span rest = source_span(code), name = {0};
    for (text_span token; span_length(token = token_next(&rest)); name = token) {
        if (!span_is(token, "(") || !token_is_name(name) || look_up(&l->defined, name))
            continue;
        const size_t first = look_up(&l->first_tag, name), last = look_up(&l->last_tag, name);
        if (first != last && is_second_round)
            return error_at(l->err, source_line(code, 1).at,
                            "the tags '%s' and '%s' both define %.*s(), and only running the script can tell which "
                            "this shader gets; check the page with `norma run`",
                            l->tags[first - 1].label, l->tags[last - 1].label, SPAN_ARGUMENTS(name));
        if (!first || first != last)
            continue;
        string_map_set_n(&l->defined, name.start, span_length(name), 1);
        if (!add_with_libraries(l, &l->tags[first - 1], depth + 1))
            return false;
    }
    return true;
}

static bool add_with_libraries(linker *l, const script_string *string, int depth) {
    if (depth > LIMIT_INCLUDE_DEPTH)
        return error_at(l->err, string->text.lines.items[0], "tags need each other deeper than the limit of %d levels",
                        LIMIT_INCLUDE_DEPTH);
    glsl_source code = {0};
    bool ok = include_located(&code, &string->text, l->opts, l->err);
    text_span rest = source_span(&code);
    for (text_span name; ok && span_length(name = next_definition(&rest));)
        string_map_set_n(&l->defined, name.start, span_length(name), 1);
    ok = ok && add_libraries_of(l, &code, false, depth) && add_libraries_of(l, &code, true, depth) &&
         include_located(l->source, &string->text, l->opts, l->err);
    source_free(&code);
    if (ok && depth && l->source->code.length > LIMIT_GLSL_BYTES)
        return error_at(l->err, string->text.lines.items[0],
                        "with its tags, the shader is larger than the limit of %d KiB", LIMIT_GLSL_BYTES / 1024);
    return ok;
}

bool shader_tags_include(glsl_source *source, const script *page, const script_string *shader, const include_opts *opts,
                         error *err) {
    linker l = {.source = source, .tags = script_strings(page, &(size_t){0}), .opts = opts, .err = err};
    for (size_t i = 0; i < script_tag_count(page); i++)
        index_tag(&l, i);
    const bool ok = string_map_is_empty(&l.first_tag) ? include_located(source, &shader->text, opts, err)
                                                      : add_with_libraries(&l, shader, 0);
    string_map_free(&l.first_tag);
    string_map_free(&l.last_tag);
    string_map_free(&l.defined);
    return ok;
}
