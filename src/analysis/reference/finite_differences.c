/* The surface as differences over a given step see it. Each vertex gets four neighbours, a step away along t and b, and
 * the four triangles between them are its fan. */
#include <stdlib.h>

#include "analysis/reference/private.h"

enum { ARMS = 4, CENTRES = BLOCK / (ARMS + 1) };

static fan_normal fan_of(const surface *s, const base_point *centre, const surface_point *found) {
    dvec3 quadrants[ARMS], sum = {0};
    for (size_t k = 0; k < ARMS; k++) {
        dvec3 area = dvec3_cross(dvec3_sub(found[1 + k].q, found->q), dvec3_sub(found[1 + (k + 1) % ARMS].q, found->q));
        quadrants[k] = dvec3_scale(dmat3_apply(s->normal_matrix, area), draw_instance_side(s->draw, centre->vertex));
        sum = dvec3_add(sum, quadrants[k]);
    }
    fan_normal seen = {0};
    dvec3_store(seen.normal, dvec3_normalize(sum));
    for (size_t k = 0; k < ARMS; k++)
        seen.spread = fmaxf(seen.spread, (float)dvec3_angle(quadrants[k], sum));
    return seen;
}

void surface_take_differences(surface *s, double step, fan_normal *out) {
    static const dvec2 arms[ARMS] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    surface_evaluator p = surface_evaluator_open(s);
    p.uncorrected = true;
    base_point *points = NEW(base_point, BLOCK);
    surface_point *found = NEW(surface_point, BLOCK);
    for (size_t first = 0, total = draw_vertex_count(s->draw); first < total; first += CENTRES) {
        size_t count = total - first < CENTRES ? total - first : CENTRES;
        for (size_t i = 0; i < count; i++) {
            base_point *own = points + i * (ARMS + 1);
            *own = shape_vertex_point(s->draw->base, first + i);
            for (size_t k = 0; k < ARMS; k++)
                own[1 + k] = shape_nearby_point(s->draw->base, own, step * arms[k].x, step * arms[k].y);
        }
        surface_evaluator_run(&p, points, points, count * (ARMS + 1), false, found);
        for (size_t i = 0; i < count; i++)
            out[first + i] = fan_of(s, points + i * (ARMS + 1), found + i * (ARMS + 1));
    }
    free(points);
    free(found);
    surface_evaluator_close(&p);
}
