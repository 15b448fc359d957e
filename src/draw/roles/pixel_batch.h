/* A fragment shader, run on the CPU at chosen points of a draw's triangles. Nothing is rasterised: the vertex shader
 * runs once at each triangle's corners, and the varyings are interpolated between them. */
#pragma once

#include "draw/roles/cpu_pipeline.h"

enum { QUAD_PIXELS = 4 };

/* Four pixels, between which dFdx and dFdy are taken: the first, then those next to it in x, in y and in both. Places
 * and steps are weights of the triangle's second and third corners. On the screen, x to y is anticlockwise. */
typedef struct {
    dvec2 at, steps[2];
} pixel_quad;

typedef struct {
    const pipeline *pipeline;
    size_t count;

    /* For the caller to set, before it evaluates anything. */
    pixel_quad *quads;
    bool from_front; /* it starts as the side that is not culled */

    size_t offsets[MOST_PROBE_INPUTS], stride; /* in `corners`, where gl_Position comes first */
    float *corners;
} pixel_batch;

/* Only values that rest on no other inputs than `needed` can be evaluated. */
pixel_batch pixel_batch_create(const pipeline *p, dependencies needed, const site_on_mesh *sites, size_t count);
void pixel_batch_free(pixel_batch *batch);

/* The gl_Position of a corner. */
static inline const float *pixel_batch_clip(const pixel_batch *batch, size_t site, size_t corner) {
    return batch->corners + (3 * site + corner) * batch->stride;
}

/* Whether a triangle's corners, in their order, go so on the screen. */
static inline bool pixel_batch_is_anticlockwise(const pixel_batch *batch) {
    return batch->pipeline->draw->clockwise != batch->from_front;
}

/* Each gives the `count` values, to free(): at each quad's first pixel, and at all four. `given` has values for all
 * four in either case. */
float *pixel_batch_evaluate(const pixel_batch *batch, const ref *refs, size_t count, given_nodes given);
float *pixel_batch_evaluate_quads(const pixel_batch *batch, const ref *refs, size_t count, given_nodes given);
