#include "check/sides.h"

#include <stdlib.h>

enum { GLANCE_SIDE = 112, GLANCE_FOV = 30 };

/* In the front camera's view space: behind, and three ways round its rim. No part of a ball is over 55 degrees from
 * these and the front. */
static const dvec3 directions[] = {{0.05, 0.08, -1}, {1, 0.1, 0}, {-0.58, 0.82, 0.05}, {-0.41, -0.91, -0.05}};

static bool draw_side(const stage *front, bool antialiased, other_side *side, error *err) {
    const draw **draws = NEW(const draw *, front->actor_count);
    for (size_t i = 0; i < front->actor_count; i++)
        draws[i] = front->actors[i].draw;
    side->stage = stage_load(&side->setting, draws, front->actor_count, err);
    free((void *)draws);
    return side->stage && stage_draw(side->stage, front->gl, antialiased, true, err);
}

static bool shows_fault(stage *s, const variant_spec *spec, score_opts standard, bool *fault, error *err) {
    trial t;
    bool ok = trial_run(&t, s, spec, false, err);
    *fault = ok && score_finds_fault_at_pixels(&t, standard);
    trial_free(&t);
    return ok;
}

static camera_spec camera_towards(const stage *front, dvec3 direction) {
    dvec3 back = dvec3_normalize(dmat3_apply_transposed(camera_view(&front->lens).linear, direction));
    double distance = front->bounds.radius / sin(GLANCE_FOV / 2.0 / DEGREES_PER_RADIAN);
    return (camera_spec){.placed = true,
                         .eye = dvec3_add_scaled(front->bounds.centre, back, distance),
                         .target = front->bounds.centre,
                         .up = dvec3_perpendicular(back),
                         .has_target = true,
                         .fov = GLANCE_FOV};
}

bool sides_find_fault(const stage *front, const variant_spec *spec, score_opts standard, bool antialiased,
                      other_side *found, error *err) {
    bool ok = true, fault = false;
    for (size_t i = 0; ok && !fault && i < COUNT_OF(directions); i++) {
        *found = (other_side){*front->setting, NULL};
        found->setting.camera = camera_towards(front, directions[i]);
        found->setting.width = found->setting.height = GLANCE_SIDE;
        ok = draw_side(front, false, found, err) && shows_fault(found->stage, spec, standard, &fault, err);
        if (ok && fault) { /* what a glance suspects, the whole picture must show */
            stage_destroy(found->stage);
            found->setting.width = front->setting->width;
            found->setting.height = front->setting->height;
            ok = draw_side(front, antialiased, found, err) && shows_fault(found->stage, spec, standard, &fault, err);
        }
        if (!ok || !fault) {
            stage_destroy(found->stage);
            found->stage = NULL;
        }
    }
    return ok;
}
