/* SPIR-V to GLSL 4.50 by SPIRV-Cross, less what only Vulkan has: descriptor sets, and samplers that are separate from
 * their images. */
#pragma once

#include "shader/program/buffer_type.h"
#include "shader/program/spirv_stage.h"

/* SPIRV-Cross gives every block an instance name. A block that had none gets this and a number. */
#define NAMELESS_BLOCK "normaNameless"

typedef struct {
    char *glsl; /* with #line directives, where the module has lines */

    /* For a capture's shader. Their names lie in the caller's pool. */
    LIST(translated_block) blocks;
} cross_compiled;

/* `binary` is valid. Errors are reported `at`. A capture's shader gets its textures added to `resources`. */
bool cross_compile(spirv binary, const spirv_stage *how, shader_stage stage, cross_compiled *out,
                   shader_resources *resources, arena *pool, location at, error *err);
void cross_compiled_free(cross_compiled *compiled);
