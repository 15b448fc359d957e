/* fp64 vectors and matrices. Matrices are stored as columns, as in GLSL. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define DEGREES_PER_RADIAN (180 / M_PI)

/* One element of an array that a shader reads or writes. */
typedef float vec4_array[4];

typedef struct {
    double x, y;
} dvec2;

typedef struct {
    double x, y, z;
} dvec3;

typedef struct {
    dvec3 x, y, z;
} dmat3;

/* p -> linear p + offset */
typedef struct {
    dmat3 linear;
    dvec3 offset;
} affine;

#define DMAT3_IDENTITY ((dmat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define AFFINE_IDENTITY ((affine){DMAT3_IDENTITY, {0, 0, 0}})

static inline dvec3 dvec3_load(const float *from) { return (dvec3){from[0], from[1], from[2]}; }

static inline void dvec3_store(float *to, dvec3 a) {
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

static inline dvec3 dvec3_add(dvec3 a, dvec3 b) { return (dvec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline dvec3 dvec3_sub(dvec3 a, dvec3 b) { return (dvec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline dvec3 dvec3_scale(dvec3 a, double k) { return (dvec3){a.x * k, a.y * k, a.z * k}; }
static inline dvec3 dvec3_add_scaled(dvec3 a, dvec3 b, double k) { return dvec3_add(a, dvec3_scale(b, k)); }
static inline dvec3 dvec3_min(dvec3 a, dvec3 b) { return (dvec3){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)}; }
static inline dvec3 dvec3_max(dvec3 a, dvec3 b) { return (dvec3){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}; }
static inline double dvec3_dot(dvec3 a, dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double dvec3_length(dvec3 a) { return sqrt(dvec3_dot(a, a)); }
static inline double dvec3_distance(dvec3 a, dvec3 b) { return dvec3_length(dvec3_sub(a, b)); }
static inline bool dvec3_is_finite(dvec3 a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }

/* A zero vector gives NaN. */
static inline dvec3 dvec3_normalize(dvec3 a) { return dvec3_scale(a, 1 / dvec3_length(a)); }

static inline dvec3 dvec3_cross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The part of `a` at right angles to `unit`. */
static inline dvec3 dvec3_reject(dvec3 a, dvec3 unit) { return dvec3_add_scaled(a, unit, -dvec3_dot(a, unit)); }

/* Some unit vector at right angles to `unit`. */
static inline dvec3 dvec3_perpendicular(dvec3 unit) {
    return dvec3_normalize(dvec3_reject(fabs(unit.x) < 0.8 ? (dvec3){1, 0, 0} : (dvec3){0, 1, 0}, unit));
}

/* In degrees, for vectors of any length. acos(dot) rounds small angles to zero; atan2 resolves them. */
static inline double dvec3_angle(dvec3 a, dvec3 b) {
    return DEGREES_PER_RADIAN * atan2(dvec3_length(dvec3_cross(a, b)), dvec3_dot(a, b));
}

static inline dvec3 dmat3_apply(dmat3 m, dvec3 a) {
    return dvec3_add_scaled(dvec3_add_scaled(dvec3_scale(m.x, a.x), m.y, a.y), m.z, a.z);
}

static inline dvec3 dmat3_apply_transposed(dmat3 m, dvec3 a) {
    return (dvec3){dvec3_dot(m.x, a), dvec3_dot(m.y, a), dvec3_dot(m.z, a)};
}

static inline dmat3 dmat3_mul(dmat3 a, dmat3 b) {
    return (dmat3){dmat3_apply(a, b.x), dmat3_apply(a, b.y), dmat3_apply(a, b.z)};
}

/* Adds a b^T. */
static inline dmat3 dmat3_add_outer_product(dmat3 sum, dvec3 a, dvec3 b) {
    return (dmat3){dvec3_add_scaled(sum.x, a, b.x), dvec3_add_scaled(sum.y, a, b.y), dvec3_add_scaled(sum.z, a, b.z)};
}

static inline dmat3 dmat3_scale(dmat3 m, double k) {
    return (dmat3){dvec3_scale(m.x, k), dvec3_scale(m.y, k), dvec3_scale(m.z, k)};
}

static inline dmat3 dmat3_transpose(dmat3 m) {
    return (dmat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

static inline double dmat3_determinant(dmat3 m) { return dvec3_dot(m.x, dvec3_cross(m.y, m.z)); }

static inline dmat3 dmat3_cofactor(dmat3 m) {
    return (dmat3){dvec3_cross(m.y, m.z), dvec3_cross(m.z, m.x), dvec3_cross(m.x, m.y)};
}

static inline dmat3 dmat3_inverse_transpose(dmat3 m) {
    return dmat3_scale(dmat3_cofactor(m), 1 / dmat3_determinant(m));
}

static inline dmat3 dmat3_inverse(dmat3 m) { return dmat3_transpose(dmat3_inverse_transpose(m)); }

static inline dvec3 affine_apply(affine m, dvec3 p) { return dvec3_add(dmat3_apply(m.linear, p), m.offset); }

static inline affine affine_mul(affine a, affine b) {
    return (affine){dmat3_mul(a.linear, b.linear), affine_apply(a, b.offset)};
}

static inline affine affine_inverse(affine m) {
    dmat3 inverse = dmat3_inverse(m.linear);
    return (affine){inverse, dvec3_scale(dmat3_apply(inverse, m.offset), -1)};
}
