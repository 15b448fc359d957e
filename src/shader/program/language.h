/* Which language a file is in, and which shaders it holds. */
#pragma once

#include "shader/program/program.h"

typedef enum { FILE_GLSL, FILE_SCRIPT, FILE_HLSL, FILE_WGSL, FILE_SPIRV } shader_file_kind;

shader_file_kind language_of_file(const char *path);

/* Whether a folder's file is worth opening for a vertex shader, going by its name and a glance at its bytes. */
bool language_may_hold_vertex_shader(const char *path);

/* Whether this text of a script is a whole shader of `stage`. */
bool language_is_stage(const char *code, shader_stage stage);

/* True, with a message that names the way in, if the file's name or `code` shows a language that norma does not read.
 */
bool language_explain_foreign(const char *path, const char *code, error *err);
