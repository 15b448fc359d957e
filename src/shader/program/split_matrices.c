#include "shader/program/split_matrices.h"

#include <string.h>

#include "base/string_map.h"

#define COLUMN_MARK "_col"

enum { MOST_COLUMNS = 4, MEMBER_TOKENS = 3 /* a type, a name and a semicolon */ };

text_span split_matrix_name(text_span member, size_t column) {
    const size_t ending = strlen(COLUMN_MARK) + 1;
    const bool fits = span_length(member) > ending && (size_t)(member.end[-1] - '0') == column &&
                      !memcmp(member.end - ending, COLUMN_MARK, ending - 1);
    return (text_span){member.start, fits ? member.end - ending : member.start};
}

/* How many columns are declared from the token `type` on. */
static size_t count_columns(const token_editor *glsl, size_t type) {
    const text_span name = split_matrix_name(token_editor_at(glsl, type + 1), 0);
    size_t count = 0;
    for (size_t at = type; span_length(name) && count < MOST_COLUMNS; at += MEMBER_TOKENS, count++)
        if (!span_is_among(token_editor_at(glsl, at), "vec2 vec3 vec4") ||
            !spans_equal(split_matrix_name(token_editor_at(glsl, at + 1), count), name) ||
            !span_is(token_editor_at(glsl, at + 2), ";"))
            break;
    return count;
}

/* The names of the first columns, each with a count of the matrices that can be joined. */
static string_map find_matrices(const token_editor *glsl) {
    string_map called = {0}, matrices = {0};
    for (size_t i = 0; i < glsl->count; i++)
        if (span_is(glsl->items[i + 1], "("))
            string_map_set_n(&called, glsl->items[i].start, span_length(glsl->items[i]), 1);
    bool is_constructed = false;
    for (size_t i = 0; i + 2 < glsl->count && !is_constructed; i++) {
        if (!span_is_among(glsl->items[i], "struct uniform") || !span_is(glsl->items[i + 2], "{"))
            continue;
        for (size_t at = i + 3; at < glsl->partner[i + 2]; at++) {
            if (count_columns(glsl, at) < 2)
                continue;
            const text_span name = split_matrix_name(glsl->items[at + 1], 0);
            string_map_set_n(&matrices, name.start, span_length(name), 1);
            is_constructed |= string_map_get_n(&called, glsl->items[i + 1].start, span_length(glsl->items[i + 1])) != 0;
        }
    }
    string_map_free(&called);
    /* A struct's constructor would have too many arguments. */
    if (is_constructed)
        string_map_free(&matrices);
    return is_constructed ? (string_map){0} : matrices;
}

static void join_declaration(token_editor *glsl, size_t type, size_t columns, text_span name) {
    for (size_t at = type; at < type + columns * MEMBER_TOKENS; at++)
        glsl->in_place[at] = "";
    const char rows = glsl->items[type].end[-1];
    glsl->in_place[type] = (size_t)(rows - '0') == columns
                               ? arena_format(&glsl->pool, "mat%c %.*s;", rows, SPAN_ARGUMENTS(name))
                               : arena_format(&glsl->pool, "mat%zux%c %.*s;", columns, rows, SPAN_ARGUMENTS(name));
}

void split_matrices_join(token_editor *glsl) {
    string_map matrices = find_matrices(glsl);
    for (size_t i = 1; i < glsl->count && !string_map_is_empty(&matrices); i++) {
        const size_t column = (size_t)(glsl->items[i].end[-1] - '0');
        const text_span name = split_matrix_name(glsl->items[i], column);
        if (glsl->in_place[i] || !span_length(name) || !string_map_get_n(&matrices, name.start, span_length(name)))
            continue;
        if (span_is(glsl->items[i - 1], "."))
            glsl->in_place[i] = arena_format(&glsl->pool, "%.*s[%zu]", SPAN_ARGUMENTS(name), column);
        else if (count_columns(glsl, i - 1) > 1)
            join_declaration(glsl, i - 1, count_columns(glsl, i - 1), name);
    }
    string_map_free(&matrices);
}
