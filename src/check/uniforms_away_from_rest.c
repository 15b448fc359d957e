/* Uniforms that are zero are given other values, singly and together. If that bends the surface, the draw is analysed
 * so, and its normals must not be stale. A uniform that only moves, turns or shears the whole mesh is passed over: it
 * may be part of the camera, as the jitter of temporal antialiasing is, and then the normals rightly ignore it. */
#include "check/uniforms_away_from_rest.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/judge/uniforms_at_rest.h"
#include "geometry/mesh/affine_fit.h"

/* Returns the frame of `moved`, traced and to destroy, if its surface is bent from that at rest. Otherwise NULL. */
static evaluated_frame *trace_if_bent(const evaluated_frame *at_rest, const draw *moved) {
    evaluated_frame *frame = frame_create(&at_rest->spec, &moved, 1);
    if (frame_trace(frame, &(error){0}) &&
        !is_affine_image((strided_floats){*evaluated_draw_positions(at_rest->draws), 4},
                         (strided_floats){*evaluated_draw_positions(frame->draws), 4}, draw_vertex_count(moved)))
        return frame;
    frame_destroy(frame);
    return NULL;
}

static bool is_bent(const void *at_rest, const draw *moved) {
    evaluated_frame *frame = trace_if_bent(at_rest, moved);
    bool bent = frame;
    frame_destroy(frame);
    return bent;
}

/* Most draws have no such uniform, which one trace shows however many are zero. */
static bool any_could_bend(const evaluated_frame *at_rest, arena *pool) {
    const at_rest_group all = at_rest_all(at_rest->draws->draw, pool);
    if (!all.count)
        return false;
    draw moved = at_rest_move(at_rest->draws->draw, all);
    bool bent = is_bent(at_rest, &moved);
    uniforms_free(&moved.values);
    return bent;
}

/* No other cause counts, since a sound method may fail at a value that the program would never use. */
static bool hides_stale_normals(const evaluated_frame *at_rest, const analysis_request *request, at_rest_group group) {
    draw moved = at_rest_move(at_rest->draws->draw, group);
    evaluated_frame *frame = trace_if_bent(at_rest, &moved);
    analysis done = {0};
    bool stale = frame && analyse(frame, request, &done, &(error){0}) && done.result.status == VERDICT_FAIL &&
                 done.result.explained.causes.items[0].id == CAUSE_STALE;
    analysis_free(&done);
    frame_destroy(frame);
    uniforms_free(&moved.values);
    return stale;
}

/* A vector that shares its block or its struct with the projection, as the terms of a map's projection do. */
static bool is_part_of_camera(const draw *d, at_rest_group group, const char *projection) {
    const char *dot = projection ? strrchr(projection, '.') : NULL;
    bool all = dot;
    for (size_t i = 0; all && i < group.count; i++)
        all = !strncmp(group.names[i], projection, (size_t)(dot - projection) + 1) &&
              module_find(d->vertex->module, STORAGE_UNIFORM, group.names[i])->rows > 1;
    return all;
}

const char *away_from_rest_doubt(const evaluated_frame *frame, const analysis_request *request, const char *projection,
                                 arena *pool) {
    const draw *d = frame->draws->draw;
    if (!d->bindings.normal.name || empty_test_is_bent(d, frame->draws->surface, request->variant->tolerance) ||
        !any_could_bend(frame, pool))
        return NULL;
    at_rest_groups bending = at_rest_find_bending(d, is_bent, frame, pool);
    const char *doubt = NULL;
    for (size_t i = 0; !doubt && i < bending.count; i++)
        if (!is_part_of_camera(d, bending.items[i], projection) &&
            hides_stale_normals(frame, request, bending.items[i]))
            doubt = arena_format(pool,
                                 "while %s the shader of '%s' bends nothing, and at another value its normals are "
                                 "stale; record a frame in which it bends",
                                 at_rest_describe(bending.items[i], pool), d->name);
    free(bending.items);
    return doubt;
}
