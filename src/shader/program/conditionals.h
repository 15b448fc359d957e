/* Which lines of a shader the preprocessor keeps. */
#pragma once

#include "shader/program/compile.h"

/* A copy of the source's code, to free(), with spaces in the place of each line that a conditional leaves out. Offsets
 * are therefore the same in both. */
char *conditionals_resolve(const glsl_source *source, shader_stage stage);
