/* Where the text that ran stands in the user's files. Each place is confirmed by reading the file. */
#pragma once

#include "analysis/mend/capture_sources.h"
#include "analysis/mend/parsed_shader.h"
#include "analysis/mend/text_match.h"

typedef struct {
    const user_file *within; /* NULL for all of a capture's files */
    text_match *match;
} cached_match;

/* Start it zeroed but for `captured`. */
typedef struct {
    capture_sources *captured; /* for captured text, whose lines name no file of the user's; otherwise NULL */
    user_files named;
    LIST(cached_match) matches;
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
    text_span text; /* the whole line there, without its ending */
    const char *at; /* the place in `text` that was asked for, or the nearest that is known */

    const user_file *in;     /* for those of the user's */
    const text_match *match; /* for ORIGIN_USER; NULL if the whole line stands in the file as it ran */
} line_origin;

/* Whether it is a line of a WGSL file that is being checked, which wgsl_edit.h can edit. */
bool line_origin_is_wgsl(const line_origin_cache *known, line_origin place);

/* `at` points into the parsed shader's code. */
line_origin line_origin_at(line_origin_cache *known, const parsed_shader *parsed, const char *at);

/* A line that is put together from several places is the user's if any part of it is. */
line_origin line_origin_find(line_origin_cache *known, const parsed_shader *parsed, size_t line_index);

/* Any shader's match with the files that `in` was found among. The cache owns it. */
const text_match *line_origin_match(line_origin_cache *known, const glsl_source *source, const user_file *in);

void line_origin_cache_free(line_origin_cache *known);

/* The line of a parsed shader's code, without its ending. */
text_span parsed_shader_line(const parsed_shader *parsed, size_t line_index);
