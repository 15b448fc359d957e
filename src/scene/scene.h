/* A scene, read and validated. Everything in it belongs to the arena that it was read into. */
#pragma once

#include "draw/draw.h"
#include "image/view.h"
#include "scene/overrides.h"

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
    bool given;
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

typedef struct {
    bool placed; /* false: frame the scene */
    dvec3 eye, target, up;
    bool has_target;
    double fov, height; /* a height makes it orthographic */
} camera_spec;

typedef struct {
    bool point;
    dvec3 vector; /* the direction to the light, or its position */
    dvec3 color;  /* linear, times the intensity */
    double radius;
} light_spec;

/* What is drawn. A variant with `set` has one of its own. */
typedef struct {
    int width, height, antialias;
    int line_count;
    double line_length; /* 0: in proportion to the scene */
    camera_spec camera;
    dvec3 ambient;
    const light_spec *lights;
    size_t light_count;
    double tolerance;
    const object_spec *objects;
    size_t object_count;
} setting;

/* X(id, name, the keys it takes besides `method`) */
#define METHODS(X)                                                                                                     \
    X(ORIGINAL, "original", NULL)                                                                                      \
    X(ANALYTIC, "analytic", NULL)                                                                                      \
    X(AUTO, "auto", NULL)                                                                                              \
    X(FORWARD, "forward", "step", "basis", "curvature")                                                                \
    X(CENTRAL, "central", "step", "basis", "curvature")                                                                \
    X(GRID, "grid", "edges", "flip_y")                                                                                 \
    X(MESH, "mesh", "weight", "weld")                                                                                  \
    X(FLAT, "flat", NULL)                                                                                              \
    X(MAP, "map", "flip_green", "srgb", "ignore_handedness", "tangents")                                               \
    X(BUMP, "bump", "file", "scale")                                                                                   \
    X(SHADER, "shader", NULL)

#define METHOD_CONSTANT(id, ...) METHOD_##id,
typedef enum { METHODS(METHOD_CONSTANT) METHOD_COUNT, METHOD_DEFAULT = METHOD_COUNT } method_kind;
#undef METHOD_CONSTANT

typedef enum { WEIGHT_AREA, WEIGHT_ANGLE, WEIGHT_UNIFORM } face_weight;
typedef enum { MATRIX_INVERSE_TRANSPOSE, MATRIX_WORLD, MATRIX_COFACTOR, MATRIX_NONE } normal_matrix_kind;
typedef enum { SHADOWS_NONE, SHADOWS_DISPLACED, SHADOWS_UNDISPLACED } shadow_kind;

typedef struct {
    method_kind kind; /* METHOD_DEFAULT: each object uses the first that applies to it */
    location at;
    normal_matrix_kind matrix;
    double step;
    bool arbitrary_basis, curvature;
    bool wrap_edges, flip_y;
    face_weight weight;
    bool weld;
    bool flip_green, srgb, ignore_handedness, world_tangents;
    const char *height_file;
    double height_scale;
} method_spec;

extern const char *const method_names[METHOD_COUNT];
extern const char *const normal_matrix_names[4];
extern const char *const face_weight_names[3];

typedef enum { RELATION_LESS, RELATION_AT_MOST, RELATION_MORE, RELATION_AT_LEAST } relation;

typedef struct {
    const char *text;
    location at;
    const char *cause;         /* "none" or an id; NULL for a figure */
    const char *group, *field; /* "vertex" and "mean" */
    relation relation;
    double bound;
} expectation;

typedef struct {
    const char *name, *title;
    const setting *setting;
    method_spec method;
    shadow_kind shadows;
    double tolerance;
    const expectation *expectations; /* none for `expect: nothing` */
    size_t expectation_count;
} variant_spec;

typedef struct {
    view_kind rows[VIEW_COUNT];
    size_t row_count;
    const size_t *columns; /* indices of variants */
    size_t column_count;
    bool crop;
    int background;   /* light, dark, transparent */
    unsigned formats; /* a bit each for PNG, SVG, PDF */
} figure_spec;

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
