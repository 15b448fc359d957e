/* The vectors that a draw's colour is computed from, with their values at the sampled sites. */
#pragma once

#include "draw/roles/spaces.h"

typedef struct shader_vector {
    ref refs[3];
    bool in_fragment;
    const char *varying;       /* its name, if it is one of the fragment shader's inputs as it comes */
    bool normalised;           /* the shader divides it by its length, or it is the result of that */
    bool length_is_taken;      /* the shader takes the root of its square, by length() or normalize() */
    bool is_stored;            /* a colour is this vector, packed or not; or a matcap's coordinates are */
    dependencies dependencies; /* in its own stage */
    dependencies attributes;   /* in the vertex shader's bits */
    dvec3 values[MOST_SITES];

    bool is_unit, is_constant; /* the latter: it is the same at every site */
    uint32_t radial;      /* the spaces in which it points to or from one place, as the way to a lamp or the eye does */
    bool focus_is_inside; /* that place is within the mesh and the eye is not, so it could be a sphere's normal */
    /* In each space, the mean degrees from its line to the faces' normals; and that, or to the smooth surface's if
     * less. */
    double off_faces[MOST_SPACES], off_surface[MOST_SPACES];
    size_t best_space;    /* the one in which that is least */
    bool focus_is_within; /* it is radial, and its place is within the mesh, wherever the eye is */
    bool points_to_eye;   /* it is radial, and its place is the eye */
    bool is_of_sphere;    /* it is radial, and its place may be the centre of a sphere that the mesh is part of */

    /* Its provenance: see provenance.c. */
    dependencies made_of; /* attributes, in the vertex shader's bits; FROM_TEXTURE; FROM_ACROSS */
    bool is_shown;        /* a colour is made of it */
    bool picks_texel;     /* a lookup goes by its direction, as that of a matcap or a cube map does */
    bool is_way;          /* to a lamp or the eye */
    bool is_made_of_way;
    const struct shader_vector *half_way_from; /* one of the two ways, if it is a half vector; otherwise NULL */
} shader_vector;

/* A dot() of two different vectors. */
typedef struct {
    size_t a, b;
    ref node;
    bool shades;       /* the colour is made of it, and does not only rest on it through a condition or a lookup */
    bool makes_normal; /* it is a step on the way to a normal that the vertex shader hands on, and no lighting */
} vector_product;

typedef struct {
    LIST(shader_vector) list;
    LIST(vector_product) products;
    LIST(ref) colours;      /* the fragment shader's outputs */
    bool *lights_in_vertex; /* for each node of the vertex shader: the colour rests on it, and the position does not */
    bool colour_is_known;
    dependencies colour_made_of;
    dependencies texels_picked_by; /* what the coordinates of the lookups that go by no position are made of */
} shader_vectors;

/* Lists the varyings and the operands of dot() and normalize() that reach the colour, in both stages. */
void vectors_collect(shader_vectors *found, const pipeline *p);

/* Adds one output of the vertex shader instead, as a fragment shader would get it. Returns its place in the list. */
size_t vectors_add_output(shader_vectors *found, const pipeline *p, const char *name);

/* Adds any other. Returns its place in the list, whose entries may move. */
size_t vectors_add(shader_vectors *found, const pipeline *p, bool in_fragment, const ref refs[3]);

/* NULL if it is not listed. */
const shader_vector *vectors_find(const shader_vectors *found, bool in_fragment, const ref refs[3]);

/* The n of an operand that is written -n. NULL for any other, and for a negation that is kept in a variable. */
const shader_vector *vectors_find_unnegated(const shader_vectors *found, const pipeline *p, const shader_vector *v);

/* Fills in their values, and all that follows from those. */
void vectors_measure(shader_vectors *found, const pipeline *p, const sampling *s, const lighting_spaces *spaces);
void vectors_free(shader_vectors *found);

/* A normal and its base inside the sampled triangles. The i-th pair is on the site i % s->count. */
typedef struct {
    dvec3 normal[MOST_SITES], base[MOST_SITES];
    size_t count;
} normals_inside;

/* Both are the fragment shader's. */
normals_inside vectors_inside_triangles(const pipeline *p, const sampling *s, const shader_vector *normal,
                                        const shader_vector *base);

/* The degrees between two lines, up to 90, which is also what is not finite gets. */
static inline double angle_between_lines(dvec3 a, dvec3 b) {
    double cosine = fabs(dvec3_dot(a, b)) / sqrt(dvec3_dot(a, a) * dvec3_dot(b, b));
    return isfinite(cosine) ? DEGREES_PER_RADIAN * acos(fmin(cosine, 1)) : 90;
}

/* The unit direction on the other side of `axis` from `v`. */
static inline dvec3 vector_mirrored_in(dvec3 v, dvec3 axis) {
    const dvec3 unit = dvec3_normalize(v), middle = dvec3_normalize(axis);
    return dvec3_sub(dvec3_scale(middle, 2 * dvec3_dot(unit, middle)), unit);
}

/* As no colour has. */
static inline bool vector_has_negative_part(const sampling *s, const shader_vector *v) {
    bool negative = false;
    for (size_t i = 0; i < s->count; i++)
        negative |= v->values[i].x < 0 || v->values[i].y < 0 || v->values[i].z < 0;
    return negative;
}

static inline double least_off_surface(const shader_vector *v) { return v->off_surface[v->best_space]; }

/* Between their lines. */
static inline double mean_angle_between(const sampling *s, const shader_vector *a, const shader_vector *b) {
    double sum = 0;
    for (size_t i = 0; i < s->count; i++)
        sum += angle_between_lines(a->values[i], b->values[i]);
    return sum / (double)s->count;
}
