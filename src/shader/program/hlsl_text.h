/* The corrections that make glslang read HLSL as Microsoft does, as far as they are made in the text. hlsl_spirv.h has
 * the rest, and needs these to have been made. */
#pragma once

#include "shader/program/source.h"

/* Returns the text to compile, to free(), or NULL if it has a line that cannot be corrected. `preprocessed` is `source`
 * with its macros expanded. All three number their lines alike. */
char *hlsl_text_corrected(const glsl_source *source, const char *preprocessed, error *err);
