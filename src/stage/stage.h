/* Draws placed before one camera and rasterised. All variants of a setting share it. */
#pragma once

#include "base/parallel.h"
#include "gl/raster.h"
#include "method/ahead.h"
#include "scene/scene.h"
#include "stage/actor.h"

typedef struct {
    dvec3 centre;
    double radius;
} bounding_sphere;

typedef struct {
    const setting *setting;
    gl_context *gl;
    actor *actors;
    size_t actor_count;
    camera lens;
    bounding_sphere bounds; /* of the displaced objects, in the world */

    raster *pixels;   /* what is measured */
    raster *fine;     /* for antialiased pictures, or NULL */
    float (*want)[3]; /* the reference at each sample of `pixels`, or NULL */
    uint8_t *excluded;
    methods_ahead *ahead; /* may be NULL */
    task reference;
    error reference_error;
} stage;

/* The half that needs no GL, and so may run while GL starts. It borrows the draws, and ignores the setting's objects.
 */
stage *stage_load(const setting *what, const draw *const *draws, size_t count, error *err);

/* The other half. The reference is worked out in the background: wait for it before reading `want` or `excluded`, and
 * before evaluating or tracing a surface. */
bool stage_draw(stage *s, gl_context *gl, bool antialiased, bool with_reference, error *err);
bool stage_await_reference(stage *s, error *err);

void stage_destroy(stage *s);

/* Where an actor's samples lie among a raster's. */
typedef struct {
    size_t first, count;
} sample_range;

static inline sample_range actor_samples(const actor *a, const raster *drawn) {
    size_t first = drawn->starts[a->first_part];
    return (sample_range){first, drawn->starts[a->first_part + a->draw->base->mesh->part_count] - first};
}

/* In the world, as drawn. */
dvec3 stage_vertex_position(const stage *s, const actor *a, size_t vertex);
dvec3 stage_sample_position(const stage *s, const actor *a, const mesh_sample *seen);
