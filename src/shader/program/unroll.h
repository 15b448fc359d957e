/* three.js's `#pragma unroll_loop_start` and `#pragma unroll_loop_end`. */
#pragma once

#include "shader/program/source.h"

bool unroll_is_pragma(const char *line);

/* Writes out the loops between those pragmas, as three.js does before it compiles. */
bool unroll_loops(glsl_source *code, error *err);
