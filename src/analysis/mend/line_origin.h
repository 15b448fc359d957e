/* Where a line of the text that ran stands in the user's files. Each place is confirmed by reading the file. */
#pragma once

#include "analysis/mend/parsed_shader.h"

typedef struct {
    const char *path;
    char *bytes; /* NULL if it cannot be read */
} user_file;

/* Start it zeroed but for `search_folder`. */
typedef struct {
    const char *search_folder; /* for captured text, whose lines name no file of the user's; otherwise NULL */
    LIST(user_file) files;
    bool searched;
    arena pool;
} line_origin_cache;

typedef enum {
    ORIGIN_NORMA,      /* norma added it */
    ORIGIN_ELSEWHERE,  /* an engine's or a library's: it can be shown, but not patched */
    ORIGIN_TRANSLATED, /* the user's, in another language: only its line is known */
    ORIGIN_USER,
} line_origin_kind;

typedef struct {
    line_origin_kind kind;
    const char *file;
    int line;
    text_span text;    /* the whole line there, without its ending */
    ptrdiff_t shift;   /* from a column of the text that ran to one of `text` */
    const char *bytes; /* the whole file, for ORIGIN_USER */
} line_origin;

line_origin line_origin_find(line_origin_cache *known, const parsed_shader *parsed, size_t line_index);
void line_origin_cache_free(line_origin_cache *known);

/* The line of a parsed shader's code, without its ending. */
text_span parsed_shader_line(const parsed_shader *parsed, size_t line_index);
