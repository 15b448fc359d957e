#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/ShaderLang.h>

extern "C" {
#include "shader/program/hlsl_entry.h"
}

/* glslang keeps glslang_shader_t opaque, and has no accessor for the TShader that its first member points to. */
void hlsl_set_entry_point(glslang_shader_t *shader, const char *name) {
    (*reinterpret_cast<glslang::TShader **>(shader))->setEntryPoint(name);
}
