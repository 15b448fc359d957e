/* Names the entry point of an HLSL shader, which glslang 12's C interface has no call for. */
#pragma once

#include <glslang/Include/glslang_c_interface.h>

/* Call it before the shader is parsed. */
void hlsl_set_entry_point(glslang_shader_t *shader, const char *name);
