/* Shaders that GL does not take, turned into GLSL that it does, by glslang and SPIRV-Cross. Names are kept, and lines
 * lead back to the user's, without columns. Each function fills in an empty `code`. */
#pragma once

#include "shader/program/compile.h"

bool translate_is_vulkan(const glsl_source *code);

/* `original` is whole, and its entry point is main. */
bool translate_text(const glsl_source *original, shader_language language, shader_stage stage, glsl_source *code,
                    error *err);

bool translate_spirv_file(const char *path, location named_at, shader_stage stage, glsl_source *code, error *err);
