/* Angles painted into pixels, triangle by triangle, with no GL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "geometry/mesh/mesh.h"

typedef struct {
    int width, height;
    float *depths, *angles; /* for each pixel, from the top left; the depth is infinite where nothing is painted */
    mesh_sample *seen;      /* NULL, unless its maker gives it one for each pixel: then the point that each shows */
} layer;

typedef struct {
    const float (*clip)[4]; /* gl_Position, for each vertex */
    const uint32_t *indices;
    size_t triangle_count;
    const float *angles; /* degrees, for each vertex, or with `faceted` for each triangle; NULL paints NaN */
    bool faceted;
    double viewport[4]; /* x, y, width and height, in the layer's pixels from its bottom left */
} layer_mesh;

layer layer_create(int width, int height);
void layer_free(layer *painted);

/* A vertex's depth is its w, or in a parallel projection its z. */
static inline float layer_depth(const float clip[4]) { return clip[3] == 1 ? clip[2] : clip[3]; }

/* Leaves out what is nearer than `nearest`. */
void layer_paint(layer *to, const layer_mesh *errors, double nearest);
