#include "shader/program/token_editor.h"

#include <stdlib.h>

static void match_brackets(token_editor *editor) {
    size_t *open = ARENA_NEW(&editor->pool, size_t, editor->count + 1), depth = 0;
    for (size_t i = 0; i <= editor->count; i++) {
        editor->partner[i] = editor->count;
        if (span_is_among(editor->items[i], "( [ {")) {
            open[depth++] = i;
        } else if (depth && span_is_among(editor->items[i], ") ] }")) {
            editor->partner[i] = open[--depth];
            editor->partner[editor->partner[i]] = i;
        }
    }
}

token_editor token_editor_create(const char *code) {
    LIST(text_span) tokens = {0};
    text_span rest = span_of(code);
    do
        LIST_ADD(tokens, token_next_in_code(&rest));
    while (span_length(tokens.items[tokens.count - 1]));
    token_editor made = {.code = code, .items = tokens.items, .count = tokens.count - 1};
    made.partner = ARENA_NEW(&made.pool, size_t, tokens.count);
    made.before = ARENA_NEW(&made.pool, text, tokens.count);
    made.in_place = ARENA_NEW(&made.pool, const char *, tokens.count);
    match_brackets(&made);
    return made;
}

void token_editor_free(token_editor *editor) {
    for (size_t i = 0; i <= editor->count; i++)
        free(editor->before[i].chars);
    free(editor->items);
    arena_free(&editor->pool);
}

text_span token_editor_at(const token_editor *editor, size_t i) {
    return editor->items[i < editor->count ? i : editor->count];
}

size_t token_editor_find(const token_editor *editor, size_t i, const char *ends) {
    while (i < editor->count && !span_is_among(editor->items[i], ends) && !span_is_among(editor->items[i], ") ] }"))
        i = span_is_among(editor->items[i], "( [ {") ? editor->partner[i] + 1 : i + 1;
    return i < editor->count ? i : editor->count;
}

void token_editor_copy(const token_editor *editor, text *out, size_t first, size_t last) {
    for (size_t i = first; i <= last; i++)
        text_format(out, "%.*s ", SPAN_ARGUMENTS(token_editor_at(editor, i)));
}

void token_editor_write(const token_editor *editor, text *out) {
    const char *copied = editor->code;
    for (size_t i = 0; i < editor->count; i++) {
        text_add_bytes(out, copied, (size_t)(editor->items[i].start - copied));
        text_add(out, text_string(&editor->before[i]));
        copied = editor->in_place[i] ? editor->items[i].end : editor->items[i].start;
        if (editor->in_place[i])
            text_add(out, editor->in_place[i]);
    }
    text_add(out, copied);
}
