/* A fan is the triangles round one point of a welded mesh (see weld.h). */
#pragma once

#include "geometry/mesh/triangles.h"

/* Every point's fan. The corners at point p are corners[first[p]] up to corners[first[p + 1]], in the mesh's order. A
 * triangle with two corners in one point is in no fan. */
typedef struct {
    uint32_t *first, *corners; /* both to free() */
} fan_corners;

fan_corners fans_list_corners(const uint32_t *indices, size_t triangle_count, const uint32_t *welds,
                              size_t point_count);

/* Whether the triangle has two corners in one point. */
static inline bool fans_leave_out(const uint32_t *indices, size_t triangle, const uint32_t *welds) {
    const uint32_t *corners = indices + 3 * triangle;
    uint32_t a = welds[corners[0]], b = welds[corners[1]], c = welds[corners[2]];
    return a == b || b == c || c == a;
}

/* What a fan says of the normal at its point. */
typedef struct {
    float normal[3]; /* the unit mean of its faces' normals, by area; NaN if none has any */
    float spread;    /* the greatest angle between that and one of them, in degrees */
    bool border;     /* they do not close round the point */
} fan_normal;

/* Owned by the caller: fans_free. */
typedef struct {
    fan_normal *at;  /* for each vertex */
    uint32_t *welds; /* each vertex's point */
    bool any_closed; /* false for a quad, or a box of quads */
} fans;

/* A fan on a border is one-sided, so it stands for the slope at its vertex only in a mesh that has no other kind. */
static inline bool fans_show_slope(const fans *found, size_t vertex) {
    return !found->at[vertex].border || !found->any_closed;
}

/* The fans of the triangles after the linear map `transform`. It takes over `welds`. */
fans fans_find(const indexed_triangles *triangles, dmat3 transform, uint32_t *welds);
void fans_free(fans *found);

/* For each vertex, the greatest angle between its unit normal and a neighbour's, in degrees. To free(). */
float *fans_bend(const mesh *geometry, const uint32_t *welds, const float *normals, size_t stride);

/* Raises each vertex's value to the greatest among its neighbours. */
void fans_grow(const mesh *geometry, const uint32_t *welds, float *values);

/* Replaces each vertex's vector by the mean over the corners of the triangles round it, `passes` times over. */
void fans_average(const mesh *geometry, const uint32_t *welds, int passes, float (*vectors)[3]);
