/* Storage buffers that a shader only reads, made into uniform blocks, so that they are given values as uniforms are. */
#pragma once

#include "shader/program/source.h"

/* Edits `code`, which is GLSL. A buffer that is written to stays as it is. Returns whether it has any buffer. */
bool storage_buffers_to_uniforms(glsl_source *code);
