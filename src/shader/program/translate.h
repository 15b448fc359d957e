/* Shaders that GL does not take, turned into GLSL that it does, by glslang and SPIRV-Cross. Names are kept, and lines
 * lead back to the user's, without columns. Each function fills in an empty `code`, and the resources of `into`. */
#pragma once

#include "shader/program/program.h"

bool translate_is_vulkan(const glsl_source *code);

/* `original` is whole, and its entry point is main. */
bool translate_text(const glsl_source *original, shader_language language, shader_stage stage, program *into,
                    glsl_source *code, error *err);

/* `name` is what messages call the module, and must outlive the program. */
bool translate_spirv(const spirv_stage *given, const char *name, shader_stage stage, program *into, glsl_source *code,
                     error *err);
