/* HLSL and Direct3D 9's effect files, cut down to what glslang compiles: one entry point and what it calls, with no
 * techniques, annotations or sampler states. `code` has its includes expanded. */
#pragma once

#include "base/json.h"
#include "shader/program/compile.h"

/* Adds the names of the stage's entry points: those that techniques compile, or else those whose semantics fit. */
void hlsl_effect_list_entries(const glsl_source *code, shader_stage stage, string_list *names, arena *pool);

/* Appends the shader, with `entry` as its main. `initialisers` gains an array of numbers for each uniform that has
 * them. */
void hlsl_effect_append(glsl_source *source, const glsl_source *code, const char *entry, json_t *initialisers);
