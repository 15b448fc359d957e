/* In WebGL a variable with no initialiser starts as zero, and shaders count on it. Desktop GL leaves it undefined. */
#pragma once

#include "shader/program/compile.h"

/* Appends `code` with its locals, globals and outputs set to zero. Declarations that macros write are not seen. */
void zero_init_append(glsl_source *source, const glsl_source *code, shader_stage stage);
