/* A frame is some draws under one camera, with their true surfaces, and rasterised if it has a picture. All variants
 * of the same draws share it. Its steps are frame_create, frame_trace and frame_draw; `analyse` takes those that are
 * still to do. */
#pragma once

#include "analysis/frame/evaluated_draw.h"
#include "analysis/method/background_methods.h"
#include "base/parallel.h"
#include "draw/frame_spec.h"
#include "draw/gl/raster.h"
#include "draw/roles/lit_part.h"

typedef struct {
    dvec3 centre;
    double radius;
} bounding_sphere;

typedef struct {
    frame_spec spec;
    bool is_traced;
    gl_context *gl; /* NULL until it is drawn */
    evaluated_draw *draws;
    size_t draw_count;
    lit_parts lit; /* borrowed; for its maker to set */
    camera camera;
    bounding_sphere bounds; /* of the displaced objects, in the world */

    raster *pixels;   /* what is measured; NULL if the frame has no picture */
    raster *fine;     /* for antialiased pictures, or NULL */
    float (*want)[3]; /* the reference at each sample of `pixels`, or NULL */
    uint8_t *excluded;
    background_methods *background; /* may be NULL */
    task reference;
    error reference_error;
} evaluated_frame;

/* It borrows the draws, and the spec's lights. */
evaluated_frame *frame_create(const frame_spec *spec, const draw *const *draws, size_t count);

/* Traces the shaders, and aims the camera if the spec does not. It needs no GL, and so may run while GL starts. */
bool frame_trace(evaluated_frame *frame, error *err);

/* Runs the vertex shaders on GL, and rasterises. The reference at the pixels is worked out in the background: wait for
 * it before reading `want` or `excluded`, and before evaluating or tracing a surface. */
bool frame_draw(evaluated_frame *frame, gl_context *gl, bool antialiased, bool with_reference, error *err);
bool frame_await_reference(evaluated_frame *frame, error *err);

void frame_destroy(evaluated_frame *frame);

/* Its `draw_count` draws, in an array to free(). */
const draw **frame_list_draws(const evaluated_frame *frame);

/* Where a draw's samples lie among a raster's. */
typedef struct {
    size_t first, count;
} sample_range;

static inline sample_range frame_samples_of(const evaluated_draw *evaluated, const raster *drawn) {
    size_t first = drawn->starts[evaluated->first_part];
    return (sample_range){first,
                          drawn->starts[evaluated->first_part + evaluated->draw->base->mesh->part_count] - first};
}

/* In the world, as drawn. */
dvec3 frame_vertex_position(const evaluated_frame *frame, const evaluated_draw *evaluated, size_t vertex);
dvec3 frame_sample_position(const evaluated_frame *frame, const evaluated_draw *evaluated, const mesh_sample *seen);
