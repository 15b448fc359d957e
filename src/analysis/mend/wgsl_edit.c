/* The two lines have nearly the same tokens, once parentheses are left out, types and numbers are spelled alike, and
 * names have lost the endings that keep them apart in GLSL. */
#include "analysis/mend/wgsl_edit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/edit.h"

typedef struct {
    text_span written;
    const char *plain; /* as WGSL would have it */
} line_token;
typedef LIST(line_token) line_tokens;

static const char *as_wgsl(text_span token, const char *file, arena *pool) {
    static const char *const words[][2] = {{"vec2", "vec2f"},   {"vec3", "vec3f"},     {"vec4", "vec4f"},
                                           {"mat2", "mat2x2f"}, {"mat3", "mat3x3f"},   {"mat4", "mat4x4f"},
                                           {"float", "f32"},    {"mat3x3", "mat3x3f"}, {"inversesqrt", "inverseSqrt"}};
    if (token_is_number(token))
        return edit_write_number(strtof(token.start, NULL), pool);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_is(token, words[i][0]))
            return words[i][1];
    text_span stem = token;
    while (span_length(stem) > 1 && isdigit((unsigned char)stem.end[-1]))
        stem.end--;
    const bool is_renamed =
        token_is_name(token) && stem.end < token.end && stem.end[-1] == '_' && !token_find(span_of(file), token);
    return arena_copy(pool, token.start, is_renamed ? span_length(stem) - 1 : span_length(token));
}

static line_tokens list_tokens(text_span rest, const char *file, arena *pool) {
    line_tokens all = {0};
    for (text_span token; span_length(token = token_next(&rest)) && !string_starts_with(token.start, "//");) {
        const char *plain = as_wgsl(token, file, pool);
        token_accept(&rest, "<f32>");
        if (!span_is_among(token, "( )"))
            LIST_ADD(all, (line_token){token, plain});
    }
    return all;
}

static bool stands_at(const line_tokens *line, size_t first, const line_tokens *wanted) {
    const bool is_member = first && !strcmp(line->items[first - 1].plain, ".");
    for (size_t i = 0; i < wanted->count; i++)
        if (first + i >= line->count || strcmp(line->items[first + i].plain, wanted->items[i].plain) != 0)
            return false;
    return !is_member;
}

/* Takes in the parentheses that pair with those inside it. */
static text_span balanced(text_span span, text_span line) {
    int open = 0, unopened = 0;
    for (const char *c = span.start; c < span.end; c++) {
        open += (*c == '(') - (*c == ')');
        unopened += open < 0;
        open += open < 0;
    }
    while (unopened && span.start > line.start)
        unopened -= *--span.start == '(';
    while (open && span.end < line.end)
        open -= *span.end++ == ')';
    return span;
}

/* Where an expression occurs several times, they are counted from the end of the line, since the start of a
 * declaration differs. Empty if it is not there. */
static text_span find_expression(text_span glsl, text_span expression, line_origin place, arena *pool) {
    line_tokens translated = list_tokens(glsl, place.in->bytes, pool),
                own = list_tokens(place.text, place.in->bytes, pool),
                wanted = list_tokens(expression, place.in->bytes, pool);
    size_t later = 0;
    for (size_t i = 0; i < translated.count; i++)
        later += translated.items[i].written.start >= expression.end && stands_at(&translated, i, &wanted);
    text_span found = {0};
    for (size_t i = own.count; i-- && wanted.count && !found.start;)
        if (stands_at(&own, i, &wanted) && !later--)
            found = balanced((text_span){own.items[i].written.start, own.items[i + wanted.count - 1].written.end},
                             place.text);
    free(translated.items);
    free(own.items);
    free(wanted.items);
    return found;
}

static void add_as_wgsl(text *out, text_span rest, const char *file, arena *pool) {
    const char *end = rest.end;
    for (const char *from = rest.start; from < end; from = rest.start) {
        const text_span token = token_next(&rest);
        text_add_bytes(out, from, (size_t)((span_length(token) ? token.start : end) - from));
        if (!span_length(token))
            return;
        text_add(out, as_wgsl(token, file, pool));
    }
}

/* The compiler folds those in, so the search cannot see that a number stands for one. */
static bool uses_named_constant(const char *file) {
    text_span rest = span_of(file), before = {0};
    for (text_span token; span_length(token = token_next(&rest)); before = token)
        if (span_is_among(before, "const override") && !span_is_among(token, "PI pi TAU tau") &&
            token_find(rest, token))
            return true;
    return false;
}

static bool brings_number(source_edit found) {
    text_span rest = span_of(found.with);
    for (text_span token; span_length(token = token_next(&rest));)
        if (token_is_number(token) && !token_find(found.replaced, token))
            return true;
    return false;
}

source_edit wgsl_edit_find(const parsed_shader *parsed, line_origin place, source_edit found, arena *pool) {
    const text_span glsl = parsed_shader_line(parsed, parsed_shader_line_index(parsed, found.replaced.start)),
                    own = find_expression(glsl, found.replaced, place, pool), now = span_of(found.with);
    if (!own.start || (brings_number(found) && uses_named_constant(place.in->bytes)))
        return (source_edit){0};
    /* What the edit keeps whole stays as its author wrote it. */
    const char *kept = token_is_number(found.replaced)
                           ? NULL
                           : memmem(now.start, span_length(now), found.replaced.start, span_length(found.replaced));
    text with = {0};
    add_as_wgsl(&with, (text_span){now.start, kept ? kept : now.end}, place.in->bytes, pool);
    if (kept) {
        text_add_bytes(&with, own.start, span_length(own));
        add_as_wgsl(&with, (text_span){kept + span_length(found.replaced), now.end}, place.in->bytes, pool);
    }
    const source_edit made = {own, arena_format(pool, "%s", text_string(&with))};
    free(with.chars);
    return made;
}
