/* Shader text to SPIR-V, through glslang. Nothing is optimised, since that would rewrite the float arithmetic. */
#pragma once

#include <stdint.h>

#include "shader/program/source.h"

typedef enum { STAGE_VERTEX, STAGE_FRAGMENT } shader_stage;
typedef enum { LANGUAGE_GLSL, LANGUAGE_VULKAN, LANGUAGE_HLSL } shader_language;

typedef struct {
    uint32_t *words; /* to free(); NULL when compiling failed */
    size_t count;
    char undeclared[64]; /* the name, if the first error was an undeclared one */
} spirv;

/* An error is glslang's first, at the user's own file and line. */
spirv compile_shader(const glsl_source *source, shader_language language, shader_stage stage, error *err);
