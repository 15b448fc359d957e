/* The large arrays of a storage buffer, read from a texture that holds the buffer's bytes. */
#pragma once

#include "shader/program/buffer_type.h"
#include "shader/program/token_editor.h"

/* If the block has such arrays, edits `glsl`, which is as SPIRV-Cross writes it, and adds the texture to `into`. The
 * names that it makes start with `prefix`, and lie in `pool`. Fails, `at`, if the shader writes to one. */
bool buffer_textures_add(token_editor *glsl, const translated_block *block, const char *prefix, shader_resources *into,
                         arena *pool, location at, error *err);
