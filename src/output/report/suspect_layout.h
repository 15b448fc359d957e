/* A suspect line, laid out as a compiler shows one. Strings are as in wording.h. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

typedef struct {
    const char *place;                   /* "water.vert:21:17" */
    const char *before, *marked, *after; /* the line, less its indent; all "" if the report does not hold it */
    const char *now;                     /* what mends the marked part, or "" */
    const char *message;
} suspect_layout;

suspect_layout suspect_lay_out(arena *pool, const json_t *suspect);

/* "water.vert:21": the first line that the result's patch replaces, or else adds; with no patch, that of its first
 * suspect; and "" if it has neither. */
const char *suspect_place_of_result(arena *pool, const json_t *result);

/* What to do with the result's patch, which is called `path`; "" if it has none. */
const char *suspect_patch_advice(arena *pool, const json_t *result, const char *path);
