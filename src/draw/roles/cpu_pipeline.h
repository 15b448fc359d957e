/* Both shaders of a draw, traced, and run on the CPU at chosen places of its triangles. */
#pragma once

#include "draw/gpu_draw.h"
#include "draw/roles/probe.h"

/* A triangle, with its corners in their order of winding. It stands for its first corner, or for its centre. */
typedef struct {
    uint32_t instance, corners[3];
} site_on_mesh;

static inline instance_vertex site_corner(const site_on_mesh *at, size_t k) {
    return (instance_vertex){at->instance, at->corners[k]};
}

typedef struct pipeline {
    const gpu_draw *draw;
    uint32_t loop_cap;
    probe vertex, fragment;
    const ref *clip;                        /* gl_Position */
    const ref *varyings[MOST_PROBE_INPUTS]; /* for each input of `fragment`, the vertex shader's output, or NULL */
} pipeline;

/* The vertex shader, and then the other. Call pipeline_free whether or not they succeed. */
bool pipeline_create(pipeline *p, const gpu_draw *d, uint32_t loop_cap, error *err);
bool pipeline_add_fragment(pipeline *p, error *err);
void pipeline_free(pipeline *p);

/* A vertex to run. With `replaced`, that one stream is read at the vertex `source_vertex` instead. */
typedef struct {
    instance_vertex at;
    const stream *replaced;
    uint32_t source_vertex;
    dvec3 offset; /* added to `replaced` */
} vertex_query;

/* The input `v` of a vertex shader. */
void pipeline_read_attribute(const gpu_draw *d, const shader_variable *v, const vertex_query *query, double *scalars);

/* Where in its triangle each pixel lies. Scattered ones lie somewhere else at each place. */
typedef enum { PIXEL_AT_CORNER, PIXEL_AT_CENTRE, PIXEL_SCATTERED } pixel_place;

/* Each gives the `count` values at each place, to free(). Pixels are seen from the side that is not culled. */
float *pipeline_at_vertices(const pipeline *p, const ref *refs, size_t count, const vertex_query *queries,
                            size_t places);
float *pipeline_at_pixels(const pipeline *p, const ref *refs, size_t count, const site_on_mesh *sites, size_t places,
                          pixel_place where);

/* Whether, at any vertex, a loop of that stage runs for longer than it was unrolled. */
bool pipeline_overflows(const pipeline *p, shader_stage stage);

/* What a fragment shader's value rests on, in the bits of the vertex shader's inputs. */
dependencies pipeline_trace_back(const pipeline *p, dependencies in_fragment);
