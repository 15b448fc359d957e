/* The vectors that a draw's colour is computed from, with their values at the sampled sites. */
#pragma once

#include "draw/roles/spaces.h"

typedef struct {
    ref refs[3];
    bool in_fragment;
    const char *varying;       /* its name, if it is one of the fragment shader's inputs as it comes */
    bool normalised;           /* the shader divides it by its length, or it is the result of that */
    dependencies dependencies; /* in its own stage */
    dependencies attributes;   /* in the vertex shader's bits */
    dvec3 values[MOST_SITES];

    bool is_unit, is_constant; /* the latter: it is the same at every site */
    uint32_t radial;      /* the spaces in which it points to or from one place, as the way to a lamp or the eye does */
    bool focus_is_inside; /* that place is within the mesh and the eye is not, so it could be a sphere's normal */
    /* In each space, the mean degrees from its line to the faces' normals; and that, or to the smooth surface's if
     * less. */
    double off_faces[MOST_SPACES], off_surface[MOST_SPACES];
} shader_vector;

/* A dot() of two different vectors. */
typedef struct {
    size_t a, b;
} vector_product;

typedef struct {
    LIST(shader_vector) list;
    LIST(vector_product) products;
    bool colour_is_known;
} shader_vectors;

/* Lists the varyings and the operands of dot() and normalize() that reach the colour, in both stages. */
void vectors_collect(shader_vectors *found, const pipeline *p);

/* Adds one output of the vertex shader instead, as a fragment shader would get it. Returns its place in the list. */
size_t vectors_add_output(shader_vectors *found, const pipeline *p, const char *name);

/* Fills in their values, and all that follows from those. */
void vectors_measure(shader_vectors *found, const pipeline *p, const sampling *s, const lighting_spaces *spaces);
void vectors_free(shader_vectors *found);

/* The degrees between two lines, up to 90, which is also what is not finite gets. */
static inline double angle_between_lines(dvec3 a, dvec3 b) {
    double cosine = fabs(dvec3_dot(a, b)) / sqrt(dvec3_dot(a, a) * dvec3_dot(b, b));
    return isfinite(cosine) ? DEGREES_PER_RADIAN * acos(fmin(cosine, 1)) : 90;
}
