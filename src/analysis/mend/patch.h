/* Changes to the user's files: made to the text that runs, written as a diff, and made to the files themselves. */
#pragma once

#include "analysis/mend/line_origin.h"

/* Within one line. */
typedef struct {
    location line;  /* as a glsl_source names it */
    text_span code; /* that line of the text that ran */
    size_t column, length;
    const char *with; /* its line breaks become the file's own */
    line_origin place;
} line_change;

/* Start it zeroed. It borrows from the parsed shaders and the origins. */
typedef struct {
    LIST(line_change) changes;
    bool is_by_text; /* it changes every line that reads the same: a captured line stands once in the user's files */
    arena pool;
} source_patch;

/* Puts `with` in the place of `replaced`, a stretch of the parsed shader's code. False if what differs is not within
 * one line of the user's own. */
bool patch_add(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, text_span replaced,
               const char *with);

/* Puts whole lines before `at`, which starts a declaration. */
bool patch_add_lines(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, const char *at,
                     const char *lines);

void patch_free(source_patch *p);

/* A copy with the changes made, wherever it holds their lines. */
glsl_source patch_source(const source_patch *p, const glsl_source *source);

/* A unified diff for `patch -p0` in the current folder, to free(). */
char *patch_to_diff(const source_patch *p);

/* Replaces each file whole. It fails, having written nothing, if one is no longer as it was read. */
bool patch_apply(const source_patch *p, error *err);
