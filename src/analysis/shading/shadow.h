/* Shadow maps. */
#pragma once

#include "analysis/frame/frame.h"

typedef struct {
    raster *depths;
    matrix4 from_world;
    double texel; /* its size in the world, at the scene's centre */
} shadow_map;

/* Cast by the displaced or the undisplaced objects. A point light sees a cone of at most 150 degrees. */
shadow_map *shadow_create(const evaluated_frame *frame, light_spec light, bool displaced, error *err);
void shadow_destroy(const evaluated_frame *frame, shadow_map *shadow);
