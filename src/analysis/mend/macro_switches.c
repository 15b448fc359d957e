#include "analysis/mend/macro_switches.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/statement.h"
#include "shader/program/line_reader.h"

static size_t add_switch(macro_switch made, macro_switch out[MOST_SWITCHES], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (spans_equal(out[i].name, made.name))
            return count;
    out[count] = made;
    return count + 1;
}

/* GL's own macros cannot be set, and norma's are not the user's to set. */
static bool can_be_set(text_span token) {
    return token_is_name(token) && !span_is_among(token, "if ifdef ifndef elif defined") &&
           !string_starts_with(token.start, "GL_") && !string_starts_with(token.start, "__") &&
           !string_starts_with(token.start, "NORMA_");
}

/* The value of the macro that the line defines, or -1 unless that is a plain integer. `name` is empty for other lines.
 */
static long read_definition(const char *line, text_span *name) {
    const char *definition = line_directive(line, "define");
    text_span rest = line_from(definition ? definition : "");
    *name = token_next(&rest);
    const text_span value = token_next(&rest);
    const bool is_integer = span_length(value) && strspn(value.start, "0123456789") == span_length(value);
    return is_integer && !span_length(token_next(&rest)) ? strtol(value.start, NULL, 10) : -1;
}

static size_t add_counts(const parsed_shader *parsed, line_origin_cache *known, macro_switch out[MOST_SWITCHES],
                         size_t count) {
    for (size_t i = 0; i < parsed->line_starts.count && count < MOST_SWITCHES; i++) {
        const text_span line = parsed_shader_line(parsed, i);
        text_span name;
        if (read_definition(line.start, &name) > 1 && can_be_set(name) && token_find(span_of(line.end), name) &&
            line_origin_find(known, parsed, i).kind != ORIGIN_ELSEWHERE)
            count = add_switch((macro_switch){name, true}, out, count);
    }
    return count;
}

static bool is_users_conditional(const parsed_shader *parsed, line_origin_cache *known, size_t line) {
    const char *start = parsed_shader_line(parsed, line).start;
    return (line_opens_conditional(start) || line_directive(start, "elif")) &&
           !line_opens_guard(text_string(&parsed->source->code) + parsed->line_starts.items[line]) &&
           line_origin_find(known, parsed, line).kind == ORIGIN_USER;
}

size_t macro_switches_find(const parsed_shader *parsed, line_origin_cache *known, macro_switch out[MOST_SWITCHES]) {
    size_t count = 0;
    for (size_t i = 0; i < parsed->line_starts.count; i++) {
        text_span rest = parsed_shader_line(parsed, i);
        if (!is_users_conditional(parsed, known, i))
            continue;
        for (text_span token; count < MOST_SWITCHES && span_length(token = token_next(&rest));)
            if (can_be_set(token))
                count = add_switch((macro_switch){token, false}, out, count);
    }
    return add_counts(parsed, known, out, count);
}

static bool is_defined(const parsed_shader *parsed, text_span name) {
    for (size_t i = 0; i < parsed->line_starts.count; i++) {
        text_span defined;
        read_definition(parsed_shader_line(parsed, i).start, &defined);
        if (spans_equal(defined, name))
            return true;
    }
    return false;
}

/* `rest` follows the name in a condition. */
static void add_define(string_list *defines, text_span name, text_span rest, arena *pool) {
    const char *define = token_accept(&rest, "==")
                             ? arena_format(pool, "%.*s=%ld", SPAN_ARGUMENTS(name), strtol(rest.start, NULL, 10))
                             : arena_format(pool, "%.*s", SPAN_ARGUMENTS(name));
    for (size_t i = 0; i < defines->count; i++)
        if (!strcmp(defines->items[i], define))
            return;
    LIST_ADD(*defines, define);
}

void macro_switches_list_undefined(const glsl_source *vertex, string_list *defines, arena *pool) {
    parsed_shader *parsed = parsed_shader_create(vertex, STAGE_VERTEX);
    line_origin_cache known = {0};
    for (size_t i = 0; i < parsed->line_starts.count; i++) {
        if (!is_users_conditional(parsed, &known, i))
            continue;
        text_span rest = parsed_shader_line(parsed, i);
        for (text_span token; span_length(token = token_next(&rest));)
            if (can_be_set(token) && !is_defined(parsed, token))
                add_define(defines, token, rest, pool);
    }
    line_origin_cache_free(&known);
    parsed_shader_destroy(parsed);
}

static const char *definition_as(text_span name, long value, arena *pool) {
    return arena_format(pool, "#define %.*s %ld", SPAN_ARGUMENTS(name), value);
}

glsl_source macro_switches_toggle(const glsl_source *source, text_span name) {
    const char *code = text_string(&source->code);
    arena pool = {0};
    source_edits edits = {0};
    for (const char *line = code; *line; line = line_from(line).end + 1) {
        text_span defined;
        const long value = read_definition(line, &defined);
        if (spans_equal(defined, name))
            LIST_ADD(edits,
                     (source_edit){line_from(line), value < 0 ? "" : definition_as(name, labs(value - 1), &pool)});
    }
    if (!edits.count) /* it goes after the first line, which is the #version */
        LIST_ADD(edits, (source_edit){{line_from(code).end, line_from(code).end}, definition_as(name, 1, &pool)});
    glsl_source toggled = {0};
    source_append_edited(&toggled, source, &edits);
    free(edits.items);
    arena_free(&pool);
    return toggled;
}
