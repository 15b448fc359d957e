/* A shader's tokens by index, with their brackets matched, and with text to put before or in place of each. */
#pragma once

#include "base/memory.h"
#include "base/text.h"
#include "shader/program/token.h"

/* The arrays have `count` + 1 items. The last token is empty, and stands for any that is out of range. */
typedef struct {
    const char *code;
    text_span *items;
    size_t count;
    size_t *partner;       /* for each bracket, the index of the one that matches it, or `count` */
    text *before;          /* what is put before each token */
    const char **in_place; /* what stands for it, if anything does */
    arena pool;
} token_editor;

/* It borrows `code`, and passes over directives. */
token_editor token_editor_create(const char *code);
void token_editor_free(token_editor *editor);

text_span token_editor_at(const token_editor *editor, size_t i);

/* The first token from `i` on that is one of `ends` or closes a bracket, passing over all that is in brackets. */
size_t token_editor_find(const token_editor *editor, size_t i, const char *ends);

/* Appends the tokens from `first` to `last`, as they were. */
void token_editor_copy(const token_editor *editor, text *out, size_t first, size_t last);

/* Appends the whole code, as it is edited. */
void token_editor_write(const token_editor *editor, text *out);
