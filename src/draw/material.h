/* How a draw looks in pictures. No verdict depends on it. */
#pragma once

#include "base/vec.h"
#include "geometry/image/image.h"
#include "shader/program/user_function.h"

typedef enum { LIGHTING_BLINN_PHONG, LIGHTING_PHONG, LIGHTING_LAMBERT } lighting_model;

typedef struct {
    lighting_model model;
    bool has_color;
    dvec3 color; /* linear */
    double specular, shininess;
} finish;

#define FINISH_DEFAULT ((finish){.specular = 0.3, .shininess = 48})

/* Any pointer may be NULL. */
typedef struct {
    finish finish;
    const image *diffuse_map, *specular_map;
    const user_function *paint;
    const program *painter; /* `paint` as a whole shader */
} appearance;
