#include "analysis/other_cameras.h"

#include <stdlib.h>

#include "analysis/measurement.h"

/* Each side is first drawn small. */
enum { PREVIEW_SIDE = 112, SIDE_FOV = 30 };

/* In the front camera's view space: behind, and three ways round its rim. No part of a ball is over 55 degrees from
 * these and the front. */
static const dvec3 directions[] = {{0.05, 0.08, -1}, {1, 0.1, 0}, {-0.58, 0.82, 0.05}, {-0.41, -0.91, -0.05}};

typedef struct {
    const evaluated_frame *front;
    const variant_spec *variant;
    bool strict;
    error *err;
} side_search;

static camera_spec camera_towards(const evaluated_frame *front, dvec3 direction) {
    dvec3 back = dvec3_normalize(dmat3_apply_transposed(camera_view(&front->camera).linear, direction));
    double distance = front->bounds.radius / sin(SIDE_FOV / 2.0 / DEGREES_PER_RADIAN);
    return (camera_spec){.placed = true,
                         .eye = dvec3_add_scaled(front->bounds.centre, back, distance),
                         .target = front->bounds.centre,
                         .up = dvec3_perpendicular(back),
                         .has_target = true,
                         .fov = SIDE_FOV};
}

/* Sets `*faulty` to the frame if it shows a fault, and otherwise to NULL. */
static bool try_frame(const side_search *search, const frame_spec *spec, bool antialiased, evaluated_frame **faulty) {
    const draw **draws = frame_list_draws(search->front);
    evaluated_frame *frame = frame_create(spec, draws, search->front->draw_count);
    free((void *)draws);
    frame->lit = search->front->lit;
    variant_run run = {0};
    bool ok = frame_trace(frame, search->err) && frame_draw(frame, search->front->gl, antialiased, true, search->err) &&
              variant_run_start(&run, frame, search->variant, false, search->err);
    measurement measured = ok ? measure_pixels(&run, search->strict) : (measurement){0};
    *faulty = measurement_faults_fragment_shader(&measured) ? frame : NULL;
    measurement_free(&measured);
    variant_run_free(&run);
    if (!*faulty)
        frame_destroy(frame);
    return ok;
}

bool other_cameras_find_fault(const evaluated_frame *front, const variant_spec *variant, bool strict, bool antialiased,
                              evaluated_frame **found, error *err) {
    const side_search search = {front, variant, strict, err};
    *found = NULL;
    for (size_t i = 0; !*found && i < COUNT_OF(directions); i++) {
        frame_spec whole = front->spec;
        whole.camera = camera_towards(front, directions[i]);
        frame_spec preview = whole;
        preview.width = preview.height = PREVIEW_SIDE;
        evaluated_frame *suspected;
        if (!try_frame(&search, &preview, false, &suspected))
            return false;
        if (!suspected)
            continue;
        frame_destroy(suspected);
        if (!try_frame(&search, &whole, antialiased, found)) /* what a preview suggests, the whole picture must show */
            return false;
    }
    return true;
}
