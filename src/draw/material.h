/* How a draw looks in pictures. No verdict depends on it. */
#pragma once

#include "base/vec.h"
#include "geometry/mesh/mesh.h"
#include "shader/program/user_function.h"

typedef enum { LIGHTING_BLINN_PHONG, LIGHTING_PHONG, LIGHTING_LAMBERT } lighting_model;

typedef struct {
    lighting_model model;
    bool has_color;
    dvec3 color; /* linear */
    double specular, shininess;
    bool has_model_textures; /* false leaves out a model's own diffuse and specular maps */
} finish;

#define FINISH_DEFAULT ((finish){.specular = 0.3, .shininess = 48, .has_model_textures = true})

/* Any pointer may be NULL. */
typedef struct {
    finish finish;
    const image *diffuse_map, *specular_map;
    const user_function *paint;
    const program *painter; /* `paint` as a whole shader */
} appearance;

/* The material's own image, or else that of the model's part, unless those are switched off. May be NULL. */
static inline const image *appearance_diffuse_map(const appearance *material, const mesh_part *part) {
    return material->diffuse_map || !material->finish.has_model_textures ? material->diffuse_map : part->diffuse_map;
}

static inline const image *appearance_specular_map(const appearance *material, const mesh_part *part) {
    return material->specular_map || !material->finish.has_model_textures ? material->specular_map : part->specular_map;
}
