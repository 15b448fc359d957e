/* A draw call as a GPU gets it, before anything is known of what its parts mean. It borrows everything. */
#pragma once

#include "draw/draw.h"

typedef enum { CULL_NONE, CULL_BACK, CULL_FRONT } culling;

typedef struct {
    const program *vertex, *fragment;
    stream *streams; /* all SOURCE_HELD, with the components that were stored; its maker owns their data */
    size_t stream_count;
    uniforms values;
    const image *placeholder; /* what samplers have in place of a texture that was not recorded */
    uint32_t *indices;
    size_t vertex_count, triangle_count, instance_count;
    double aspect;  /* of the viewport: width over height */
    bool clockwise; /* the front of a triangle winds so on the screen */
    culling cull;
    uint32_t unsigned_targets; /* a bit for each colour output whose target holds no negative numbers */
    bool shows_all_outputs; /* the fragment shader is not known, so every output of the vertex shader may be colour */
} gpu_draw;

typedef struct {
    uint32_t instance, vertex;
} instance_vertex;

/* Component `k` of the element that a vertex reads, filled out to (0, 0, 0, 1) as GL does. */
static inline double stream_component(const stream *from, instance_vertex at, size_t k) {
    if (k >= from->components)
        return k == 3;
    size_t index = (from->divisor ? at.instance / from->divisor : at.vertex) * from->components + k;
    return from->integers ? (double)((const int32_t *)from->data)[index] : (double)((const float *)from->data)[index];
}

static inline dvec3 stream_vector(const stream *from, instance_vertex at) {
    return (dvec3){stream_component(from, at, 0), stream_component(from, at, 1), stream_component(from, at, 2)};
}
