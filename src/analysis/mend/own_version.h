/* Compiles a shader in the version of GLSL that it is written in. Everywhere else norma runs it as desktop GLSL 3.30 or
 * later, which has much that the user's own compiler may lack. */
#pragma once

#include "shader/program/compile.h"

/* Whether `patched` compiles there as well as `original`, from which it was made. If not, `why` names the version. */
bool own_version_accepts(const glsl_source *original, const glsl_source *patched, shader_stage stage, error *why);
