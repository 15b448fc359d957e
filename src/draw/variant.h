/* A variant is one way of computing the normals of some draws, with what is expected of them. A scene may list several.
 * A shader file has one for each pose, and a captured draw has only one. */
#pragma once

#include <stddef.h>

#include "base/error.h"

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

/* With every option at its default. */
method_spec method_spec_default(method_kind kind);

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
    const struct setting *setting; /* a scene's own; the analysis does not look at it */
    method_spec method;
    shadow_kind shadows;
    double tolerance;
    const expectation *expectations; /* none for `expect: nothing` */
    size_t expectation_count;
} variant_spec;

/* The expectation that no fault is found. */
extern const expectation expect_no_cause;

/* The variant that takes the normals from the user's own shaders, and expects them to be right. */
variant_spec variant_of_shader(const char *name, double tolerance);
