/* HLSL and Direct3D 9's effect files, cut down to what glslang compiles: one entry point and what it calls, with no
 * techniques, annotations or sampler states. `code` has its includes expanded. */
#pragma once

#include "base/string_map.h"
#include "shader/program/compile.h"
#include "shader/script/script.h"

/* The numbers that a file gives its uniforms where it declares them. Start it zeroed. */
typedef struct {
    LIST(stated_value) values;
    string_map places; /* by name, from 1 */
} hlsl_initialisers;

/* Adds the names of the stage's entry points: those that techniques compile, or else those whose semantics fit. */
void hlsl_effect_list_entries(const glsl_source *code, shader_stage stage, string_list *names, arena *pool);

/* Appends the shader, with `entry` as its main, and adds to `initialisers`. */
void hlsl_effect_append(glsl_source *source, const glsl_source *code, const char *entry,
                        hlsl_initialisers *initialisers);

/* It has no numbers if the file gives that uniform none. */
stated_value hlsl_initialiser(const hlsl_initialisers *initialisers, const char *name);
void hlsl_initialisers_free(hlsl_initialisers *initialisers);
