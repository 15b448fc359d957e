/* What a patch does to any shader that it reaches, whether or not that gets a verdict. A shadow pass has no normal, but
 * may share the line. */
#pragma once

#include "shader/program/program.h"

/* From the least to the worst. */
typedef enum {
    EFFECT_NONE,
    EFFECT_ON_OUTPUTS, /* a vector that it writes may differ, which only a verdict can show to be right */
    EFFECT_HARM,       /* it no longer compiles in its own version of GLSL, or computes its position otherwise */
} patch_effect;

/* `after` is NULL if it did not compile at all. `why` is set for harm. */
patch_effect patched_shader_effect(const program *before, const program *after, shader_stage stage, error *why);
