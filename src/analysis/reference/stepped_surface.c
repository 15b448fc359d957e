/* Whether a surface is made of steps. A shader that takes its heights by cell, as in floor(16.0 * uv), has a derivative
 * of zero everywhere, while its triangles show hills.
 *
 * Where the exact normal disagrees with the triangles' on enough of the mesh, a sample of those triangles is searched.
 * Along a line across one, the derivatives at its ends account for some of the rise. The line is halved again and
 * again, always keeping the half with more that is unaccounted for. On a curve or a kink that vanishes, but at a step
 * it stays. The surface is stepped if over half of the sample hides a step. */
#include <stdlib.h>

#include "analysis/reference/private.h"
#include "base/measure/pick.h"

enum { TRIANGLES_SEARCHED = 24, HALVINGS = 11, LAST_HALVINGS = 4 };

/* How much of the way from `a` to `b` the derivatives at its ends do not account for. */
static double unexplained(const base_point bases[2], const surface_point ends[2]) {
    dvec3 way = dvec3_sub(bases[1].p, bases[0].p), left = dvec3_sub(ends[1].q, ends[0].q);
    for (size_t k = 0; k < 2; k++)
        left = dvec3_add_scaled(dvec3_add_scaled(left, ends[k].along[0], -dvec3_dot(way, bases[k].t) / 2),
                                ends[k].along[1], -dvec3_dot(way, bases[k].b) / 2);
    return fabs(dvec3_dot(left, surface_point_normal(&ends[0])));
}

static bool hides_a_step(surface_evaluator *p, size_t triangle, size_t way) {
    static const dvec2 corners[3] = {{0.02, 0.03}, {0.95, 0.02}, {0.03, 0.95}}; /* clear of kinks along the edges */
    dvec2 from = corners[way % 3], to = corners[(way + 1) % 3];
    double left = 0, before = 0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        const dvec2 places[3] = {from, {(from.x + to.x) / 2, (from.y + to.y) / 2}, to};
        base_point bases[3];
        surface_point ends[3];
        for (size_t k = 0; k < 3; k++)
            bases[k] = shape_triangle_point(p->surface->draw->base, triangle, places[k].x, places[k].y);
        surface_evaluator_run(p, bases, bases, 3, false, ends);
        double halves[2] = {unexplained(bases, ends), unexplained(bases + 1, ends + 1)};
        *(halves[0] > halves[1] ? &to : &from) = places[1];
        left = fmax(halves[0], halves[1]);
        if (halving == HALVINGS - 1 - LAST_HALVINGS)
            before = left;
    }
    return left > STEP_PERSISTENCE * before && left > surface_tear_length(p->surface);
}

static bool *find_disagreements(surface *s, double *share) {
    const fan_normal *drawn = surface_fans(s)->at;
    size_t count = draw_vertex_count(s->draw), found = 0;
    bool *disagrees = NEW(bool, count);
    double least_cosine = cos(STEP_DISAGREEMENT / DEGREES_PER_RADIAN);
    for (size_t i = 0; i < count; i++)
        found += disagrees[i] =
            !drawn[i].border && dvec3_dot(dvec3_load(drawn[i].normal), dvec3_load(s->facts.want[i])) < least_cosine;
    *share = (double)found / (double)count;
    return disagrees;
}

static bool is_flat_between_steps(const surface *s) {
    const mesh *geometry = s->draw->base->mesh;
    for (size_t i = 0; i < geometry->vertex_count; i++)
        if (dvec3_angle(dmat3_apply(s->normal_matrix, dvec3_load(geometry->vertices[i].normal)),
                        dvec3_load(s->facts.want[i])) > STEP_DISAGREEMENT)
            return false;
    return true;
}

bool steps_make_the_shape(surface *s) {
    const mesh *geometry = s->draw->base->mesh;
    double share;
    bool *disagrees = find_disagreements(s, &share);
    LIST(uint32_t) triangles = {0};
    /* A lookup by index is no cliff, however little of the shape it raises. */
    bool worth_a_search = share > (s->facts.map_side ? 0 : is_flat_between_steps(s) ? LONE_STEPS_SHARE : STEPPED_SHARE);
    for (uint32_t i = 0; worth_a_search && i < geometry->triangle_count; i++) {
        const uint32_t *corners = geometry->indices + 3 * (size_t)i;
        if (disagrees[corners[0]] && disagrees[corners[1]] && disagrees[corners[2]])
            LIST_ADD(triangles, i);
    }
    size_t steps = 0;
    surface_evaluator p = surface_evaluator_open(s);
    for (size_t i = 0; triangles.count && i < TRIANGLES_SEARCHED && steps + 3 > i / 3; i++) {
        size_t triangle = triangles.items[(size_t)(fmod(GOLDEN_SECTION * (double)i, 1) * (double)triangles.count)];
        steps += hides_a_step(&p, triangle, 0) || hides_a_step(&p, triangle, 1) || hides_a_step(&p, triangle, 2);
    }
    surface_evaluator_close(&p);
    free(triangles.items);
    free(disagrees);
    return 2 * steps > TRIANGLES_SEARCHED;
}
