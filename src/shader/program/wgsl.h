/* WGSL files. They are compiled elsewhere, and translated from SPIR-V. */
#pragma once

#include "base/json.h"
#include "shader/program/program.h"

/* For each vertex and fragment entry point's name, {"spirv"} as assembly, or {"error", "line"}. NULL and `err` if it
 * cannot compile at all. The program sets this as it starts. */
extern json_t *(*wgsl_compiler)(const char *code, error *err);

/* Adds the names of that stage's entry points, which lie in `pool`. */
bool wgsl_list_entries(const glsl_ref *file, shader_stage stage, string_list *names, arena *pool, error *err);

/* As for translate.h. If the request's file has code, that is compiled in the place of what its path holds. */
bool wgsl_translate(const program_request *request, const char *entry, shader_stage stage, program *into,
                    glsl_source *code, error *err);
