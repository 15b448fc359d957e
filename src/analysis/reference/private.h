/* What the files of this folder share. */
#pragma once

#include <stdatomic.h>

#include "analysis/reference/surface.h"
#include "base/thresholds/reference.h"
#include "shader/tape/evaluate.h"

enum { BLOCK = 512 }; /* points evaluated together */

/* A shader ready to evaluate. The plan's outputs are the position and the loops' overflow flag. */
typedef struct {
    traced traced;
    plan *plan;
    bool holds_inputs, has_steps; /* the position reads data of each vertex; it takes a floor, or the like */
    atomic_bool overflowed;
    atomic_uint no_derivative_line;
} traced_stage;

/* Derivatives along a vertex's t and b, in object space. */
typedef float tangent_pair[2][3];

struct surface {
    const draw *draw;
    camera cam;
    trace_opts tracing;
    affine to_object;    /* from the shader's own space */
    dmat3 normal_matrix; /* object to world */
    double scale;        /* of the coordinates that the shader is given, in object units */
    traced_stage moved, relief;
    surface_facts facts;
    tangent_pair *along;  /* exact, at each vertex; NULL if nothing will need them */
    tangent_pair *slopes; /* what the mesh adds to those, or NULL */
    fans fans;
    double fp32_error; /* the rms distance between fp32 and fp64 positions */
    double rounding;
    bool has_rounding;

    /* The fall-back. */
    gl_context *gl;
    glsl_source gl_source;
    uniforms gl_values;
    error gl_error;
};

/* In object units. A smaller gap may be rounding. */
static inline double surface_tear_length(const surface *s) {
    return TEAR_LENGTH * s->scale + FP32_ERRORS_ALLOWED * s->fp32_error;
}

/* One thread's means of evaluating a surface. */
typedef struct {
    surface *surface;
    evaluator *moved, *relief;
    bool uncorrected; /* it leaves out what the mesh has added */
} surface_evaluator;

surface_evaluator surface_evaluator_open(surface *s);
void surface_evaluator_close(surface_evaluator *p);

/* Everything but `detailed` and `excluded`. Decisions are taken at `deciders`, which usually are the points. */
void surface_evaluator_run(surface_evaluator *p, const base_point *points, const base_point *deciders, size_t count,
                           bool with_relief, surface_point *out);
void surface_fill_inputs(const draw *d, const traced *from, evaluator *e, const base_point *points,
                         const base_point *deciders, size_t count);

/* Everything: it also looks for creases, and finds the normal. */
void surface_evaluator_find_normals(surface_evaluator *p, const base_point *points, size_t count, bool with_relief,
                                    surface_point *out);

/* Turns each `detailed` from the displaced normal into the one with relief. */
void relief_add(surface_evaluator *p, const base_point *points, size_t count, surface_point *out);

/* A pass over many points, on all cores. `store` may run on any thread. */
typedef struct {
    size_t count;
    bool with_relief;
    base_point (*point_at)(void *context, size_t index);
    void (*store)(void *context, size_t index, const base_point *base, const surface_point *point);
    void *context;
    bool heights_only; /* the relief alone */
    bool roughly;      /* nothing is marked */
} surface_pass;

/* Starts again with loops unrolled further if any point needs that. */
bool surface_run_pass(surface *s, const surface_pass *job, error *err);

bool surface_trace(surface *s, error *err);
bool surface_evaluate_vertices(surface *s, error *err);

/* Each corrects the reference where the mesh calls for it. `predicted` holds the tape's own positions, in fp32. */
bool basis_choose(surface *s, const vec4_array *predicted, error *err);
void vertex_data_fit(surface *s, const vec4_array *predicted);
bool quantized_heights_fit(surface *s, error *err);

/* Goes by the positions as GL drew them. */
void surface_exclude_unseen(surface *s);

/* Fills in `weights_held`. `of_weights` has a flag for each held input, and `other_slopes` are what each vertex's data
 * other than its skin adds. */
void stock_skinning_find(surface *s, const bool *of_weights, const tangent_pair *other_slopes);

/* Whether the heights come by index or by cell, so that the derivative misses them. */
bool steps_make_the_shape(surface *s);

/* Adds `slopes`, which it takes over, to the exact derivatives. */
void surface_correct(surface *s, tangent_pair *slopes, reference_basis basis);

/* The same with the slopes that give each vertex its fan's normal. */
void surface_follow_fans(surface *s, const fan_normal *followed, triangles_reason because);

/* In world space. */
dvec3 surface_normal_with(const surface *s, size_t vertex, const tangent_pair slopes);
