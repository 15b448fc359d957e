/* The normal with relief. Relief raises the displaced surface q by a height h along its unit normal N, so the surface
 * is q + h N, and its derivatives are dq + dh N + h dN. The tape gives dq and dh. dN takes second derivatives, which
 * are central differences of exact first ones, with every decision of the shader held as it is at the centre. */
#include <stdlib.h>

#include "analysis/reference/private.h"

/* dN along one axis. */
static void find_turns(surface_evaluator *p, const base_point *points, size_t count, int axis, dvec3 *turns) {
    surface *s = p->surface;
    if (!p->moved) {
        for (size_t i = 0; i < count; i++)
            turns[i] = points[i].rate.n[axis];
        return;
    }
    double step = (s->facts.on_gl ? CURVATURE_STEP_ON_GL : CURVATURE_STEP) * s->scale;
    base_point *near = NEW(base_point, count);
    surface_point *found = NEW(surface_point, count);
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (size_t i = 0; i < count; i++)
            near[i] = shape_nearby_point(s->draw->base, &points[i], axis ? 0 : sign * step, axis ? sign * step : 0);
        surface_evaluator_run(p, near, s->facts.on_gl ? near : points, count, false, found);
        for (size_t i = 0; i < count; i++)
            turns[i] =
                dvec3_add_scaled(sign > 0 ? (dvec3){0} : turns[i], surface_point_normal(&found[i]), sign / (2 * step));
    }
    free(near);
    free(found);
}

void relief_add(surface_evaluator *p, const base_point *points, size_t count, surface_point *out) {
    dvec3 *turns = NEW(dvec3, 2 * count);
    find_turns(p, points, count, 0, turns);
    find_turns(p, points, count, 1, turns + count);
    for (size_t i = 0; i < count; i++) {
        dvec3 along[2];
        for (size_t axis = 0; axis < 2; axis++)
            along[axis] = dvec3_add_scaled(dvec3_add_scaled(out[i].along[axis], out[i].detailed, out[i].slope[axis]),
                                           turns[axis * count + i], out[i].height);
        out[i].detailed = dvec3_normalize(dvec3_cross(along[0], along[1]));
        if (!dvec3_is_finite(out[i].detailed))
            out[i].excluded = EXCLUDED_SINGULAR;
    }
    free(turns);
}
