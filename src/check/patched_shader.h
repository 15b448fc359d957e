/* What a patch must leave alone in any shader that it reaches, whether or not that gets a verdict. A shadow pass has no
 * normal, but may share the line. */
#pragma once

#include "shader/program/program.h"

/* Whether it still compiles in its own version of GLSL, and computes its position as it did. `after` is NULL if it did
 * not compile at all. */
bool patched_shader_survives(const program *before, const program *after, shader_stage stage, error *why);
