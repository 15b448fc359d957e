/* Changes to the user's files. */
#pragma once

#include "analysis/mend/line_origin.h"
#include "analysis/mend/statement_place.h"
#include "analysis/result/result.h"

/* Within one line. In a shader it is found by its line, or if it has a `statement` by that. */
typedef struct {
    const user_file *file;
    file_edit edit;   /* its `with` is escaped for the string that it goes in */
    bool is_in_wgsl;  /* then the edited file is compiled again, and the rest is not set */
    const char *with; /* as the compiler gets it */

    location line;  /* as a glsl_source names it */
    text_span code; /* that line of the text that ran */
    size_t column;

    const file_statement *statement;
    statement_place start, end;
} line_change;

/* Start it zeroed. It borrows from the parsed shaders and the origins. */
typedef struct {
    LIST(line_change) changes; /* in the order of their files and offsets */
    line_origin_cache *known;
    arena pool;
} source_patch;

/* Puts `with` in the place of `replaced`, a stretch of the parsed shader's code. False if what differs is not within
 * one line of the user's own, or cannot be written in the string that holds it. */
bool patch_add(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, text_span replaced,
               const char *with);

/* Puts whole lines before `at`, which starts a declaration or a statement. */
bool patch_add_lines(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, const char *at,
                     const char *lines);

void patch_free(source_patch *p);
