/* The shaders of one input, to be loaded before a patch and after it. */
#pragma once

#include "check/patched_shader.h"
#include "input/scene/scene.h"

typedef struct {
    program *compiled; /* NULL if it does not compile */
    shader_stage stage;
} input_shader;

typedef struct {
    LIST(input_shader) list;
    arena pool;
} input_shaders;

/* Of a scene or a shader file. What cannot be read has none. */
input_shaders input_shaders_load(const char *path, const scene_overrides *overrides);
void input_shaders_free(input_shaders *shaders);

/* The worst on any of them. */
patch_effect input_shaders_effect(const input_shaders *before, const input_shaders *after, error *why);
