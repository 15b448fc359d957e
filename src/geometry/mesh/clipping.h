/* Clipping a triangle to GL's view volume, in clip space and in fp32, by Sutherland and Hodgman's method. The polygon
 * is cut by one plane after another. Going round it, each corner inside the plane is kept, and a new corner is put
 * wherever an edge crosses the plane. It is inline because a call in a rasteriser's loop slows every triangle, clipped
 * or not. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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

/* From the end that is nearer the plane, so that both triangles at an edge find the same point. */
static inline clipped_corner clip_crossing(const clipped_corner *from, float from_inside, const clipped_corner *to,
                                           float to_inside) {
    bool backwards = from_inside >= 0 ? -to_inside < from_inside : -from_inside >= to_inside;
    const clipped_corner *near = backwards ? to : from, *far = backwards ? from : to;
    float along = (backwards ? to_inside : -from_inside) / (to_inside - from_inside);
    clipped_corner between = {.second = near->second + along * (far->second - near->second),
                              .third = near->third + along * (far->third - near->third)};
    for (int k = 0; k < 4; k++)
        between.clip[k] = near->clip[k] + along * (far->clip[k] - near->clip[k]);
    return between;
}

static inline clipped_polygon clip_by_plane(const clipped_polygon *whole, int plane) {
    clipped_polygon cut = {0};
    for (int i = 0; i < whole->count && cut.count + 2 <= CLIP_MOST_CORNERS; i++) {
        const clipped_corner *from = &whole->corners[i], *to = &whole->corners[(i + 1) % whole->count];
        float from_inside = clip_distance(from->clip, plane), to_inside = clip_distance(to->clip, plane);
        if (!isfinite(to_inside))
            return (clipped_polygon){0};
        if (from_inside >= 0)
            cut.corners[cut.count++] = *from;
        if ((from_inside >= 0) != (to_inside >= 0))
            cut.corners[cut.count++] = clip_crossing(from, from_inside, to, to_inside);
    }
    return cut;
}

/* What is left of the triangle inside the set of `planes`. Nothing is left of one that is not finite across them. */
static inline clipped_polygon clip_triangle(const float *const corners[3], uint32_t planes) {
    clipped_polygon left = {.corners[1].second = 1, .corners[2].third = 1, .count = 3};
    for (int k = 0; k < 3; k++)
        memcpy(left.corners[k].clip, corners[k], sizeof left.corners[k].clip);
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        if (planes >> plane & 1)
            left = clip_by_plane(&left, plane);
    return left;
}
