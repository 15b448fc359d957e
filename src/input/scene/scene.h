/* A scene, read and validated. Everything in it belongs to the arena that it was read into. */
#pragma once

#include "draw/draw.h"
#include "draw/frame_spec.h"
#include "draw/variant.h"
#include "input/scene/figure_spec.h"
#include "input/scene/overrides.h"

/* A uniform, or a constant attribute. Members of structs have GL's names, as in "waves[1].length". */
typedef struct {
    const char *name;
    location at;
    const double *numbers;
    size_t count;
    bool nested; /* written as a list of lists, which for a matrix are rows */
    const char *image;
    image_wrap wrap;
    bool nearest;
    int layers;
    bool optional; /* from -u: some object must declare it, but not each */
} named_value;

/* Number `i` in GL's order, for a variable of this many rows and columns. */
static inline double named_value_at(const named_value *value, size_t rows, size_t columns, size_t i) {
    const size_t each = rows * columns;
    const bool is_in_rows = value->nested && value->count % each == 0;
    return value->numbers[is_in_rows ? i / each * each + i % rows * columns + i % each / rows : i];
}

typedef struct {
    const named_value *items;
    size_t count;
} named_values;

typedef struct {
    glsl_ref vertex, fragment;
    const char *normal; /* NULL for the default */
    coordinate_space space;
    named_texts binds, defines;
    named_values attributes;
} shader_spec;

typedef struct {
    bool given, green_is_given;
    location at;
    const char *file;
    int bake, bits;        /* `bake` is 0 for a file */
    normal_map convention; /* with no image */
} normal_map_spec;

typedef struct {
    finish finish;
    const char *diffuse_map, *specular_map;
    glsl_ref paint;
    location at;
} material_spec;

typedef struct {
    const char *name;
    location at;
    shape_spec shape;
    affine transform;
    glsl_ref displace, relief;
    coordinate_space displace_space;
    shader_spec shader;
    named_values uniforms;
    normal_map_spec normal_map;
    bool engine_frame;
    material_spec material;
} object_spec;

/* What is drawn. A variant with `set` has one of its own. */
typedef struct setting {
    frame_spec frame;
    double tolerance;
    const object_spec *objects;
    size_t object_count;
} setting;

typedef struct {
    const char *title, *description;
    figure_spec figure;
    const variant_spec *variants;
    size_t variant_count;
} scene;

/* A scene file, or the scene that stands for a vertex shader in three poses. */
const scene *scene_load(const char *path, const scene_overrides *overrides, arena *pool, error *err);

/* The same for a scene's bytes, as if they were the file at `path`. */
const scene *scene_parse(const char *bytes, size_t size, const char *path, const scene_overrides *overrides,
                         arena *pool, error *err);

/* The scene that `derive` works on: one object, displaced by the file at `path`. */
const scene *scene_for_displacement(const char *path, const scene_overrides *overrides, arena *pool, error *err);
