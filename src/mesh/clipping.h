/* Clipping a triangle to GL's view volume, in clip space and in fp32. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CLIP_PLANES = 6, /* right, left, top, bottom, near and far; a set of them has a bit for each, in that order */
    CLIP_SIDES = 15, /* the set of the first four, which between them also cut off what is behind the eye */
    CLIP_MOST_CORNERS = 2 * (3 + CLIP_PLANES), /* rounding can leave a polygon not quite convex */
};

typedef struct {
    float clip[4];       /* gl_Position */
    float second, third; /* the weights of the whole triangle's second and third corners */
} clipped_corner;

typedef struct {
    clipped_corner corners[CLIP_MOST_CORNERS];
    int count;
} clipped_polygon;

/* Negative outside the plane. */
static inline float clip_distance(const float clip[4], int plane) {
    bool negated = plane < 4 ? plane % 2 == 0 : plane == 5;
    return (negated ? -clip[plane / 2] : clip[plane / 2]) + clip[3];
}

/* The set of planes that the point is outside. NaN is outside. */
static inline uint32_t clip_planes_outside(const float clip[4]) {
    uint32_t planes = 0;
#pragma GCC unroll 6
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        planes |= (uint32_t) !(clip_distance(clip, plane) >= 0) << plane;
    return planes;
}

/* What is left of the triangle inside the set of `planes`. Nothing is left of one that is not finite across them. */
clipped_polygon clip_triangle(const float *const corners[3], uint32_t planes);
