/* The corrections that make glslang read HLSL as Microsoft does, as far as they need types, and so are made in SPIR-V.
 */
#pragma once

#include "shader/program/compile.h"

/* Replaces the words of `compiled`, which came from the text of hlsl_text_corrected. On an error it keeps them. */
bool hlsl_spirv_correct(spirv *compiled, const glsl_source *source, error *err);
