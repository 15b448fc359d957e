/* One mesh's errors, painted over the frame that the user saw. */
#pragma once

#include "image/image.h"

typedef struct {
    const float (*clip)[4]; /* gl_Position, for each vertex */
    const uint32_t *indices;
    size_t triangle_count;
    const float *angles; /* degrees, for each vertex, or with `faceted` for each triangle */
    bool faceted;
    double viewport[4]; /* x, y, width and height, in the frame's pixels from its bottom left */
} overlay_mesh;

typedef struct {
    image *picture; /* 8-bit RGBA: the frame in pale grey, and the mesh on the error scale, in front of all else */
    int worst_x, worst_y; /* from the top left; -1 when the mesh is not in view */
} overlay;

/* `frame` is 8-bit RGBA. */
overlay overlay_paint(const image *frame, const overlay_mesh *errors);
