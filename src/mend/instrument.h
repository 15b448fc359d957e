/* A copy of a shader in which chosen values pass through a function that the tracer reports. */
#pragma once

#include "mend/outline.h"
#include "program/program.h"

/* normaWatch(site, -1, value) for a site; normaWatch(clause, i, variable) for the i-th of outline_visible. */
#define WATCH_FUNCTION "normaWatch"

typedef enum {
    WATCH_NOTHING,
    WATCH_VALUE,
    WATCH_PARTS, /* every site within it */
    WATCH_SCOPE, /* those, and the variables in scope */
} watch_depth;

/* `depths` has one for each clause. With `thaw`, constants become variables, so that they can be watched too. NULL if
 * the copy does not compile, as when such a constant sizes an array. */
program *instrument(const outline *o, shader_stage stage, const watch_depth *depths, bool thaw);
