/* A user's file, in any language that norma reads, to the GLSL text of one of its shaders. */
#pragma once

#include "shader/program/program.h"

/* Fills in an empty `code`, and what `into` keeps of the file. */
bool shader_file_read(const program_request *request, shader_stage stage, program *into, glsl_source *code, error *err);
