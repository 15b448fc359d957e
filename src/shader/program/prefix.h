/* What an engine declares before a shader, and so what the shader may use without declaring it: three.js's
 * ShaderMaterial, CustomShaderMaterial, and OpenGL's fixed function. */
#pragma once

#include "shader/program/program.h"

/* Adds lines that declare `name`, which the compiler missed. False if no engine has it. */
bool prefix_declare(text *prefix, const char *name, shader_stage stage, named_texts binds,
                    const char *world_normal_type);

/* Where an engine or norma, and not a line of the user's file, declares the attribute `position`; otherwise NULL. */
const char *prefix_find_position(const glsl_source *source);

/* A copy of a source that has such a declaration, with more declarations before it. */
glsl_source prefix_extend(const glsl_source *source, const char *declarations);

/* If `code` is written for CustomShaderMaterial, puts that material's main() round it. */
void prefix_wrap_material(glsl_source *code);

/* Text for the user's file, with the fixed function's own names, such as gl_Normal, for those that norma gave them. */
const char *prefix_respell(const glsl_source *source, const char *glsl, arena *pool);
