/* The scene's lights and an object's material, as shaders/shade.glsl takes them. */
#pragma once

#include "render/shadow.h"

/* The scene's own lights, or else a key and a fill that follow the camera. */
light_spec lighting_light(const stage *s, size_t index);

/* Adds the macros to `macros` and the uniforms to `values`. `shadow` may be NULL. */
void lighting_describe(const stage *s, const raster *drawn, const actor *a, size_t part, const shadow_map *shadow,
                       text *macros, uniforms *values);
