#include "diagnose/inquiry.h"

#include <stdlib.h>

#include "diagnose/code.h"
#include "diagnose/interpolation.h"
#include "measure/pick.h"
#include "thresholds/diagnose.h"

/* Half from those that are over the tolerance, and half from all. */
static void choose_samples(inquiry *q, const samples *measured, const bool *eligible) {
    bool *over = NEW(bool, measured->count);
    for (size_t i = 0; i < measured->count; i++)
        over[i] = measured->angles[i] > q->tolerance;
    size_t picks[MOST_WITNESSES];
    q->count = pick_samples(eligible, over, measured->count, picks, MOST_WITNESSES) ? MOST_WITNESSES : 0;
    for (size_t k = 0; k < q->count; k++)
        q->witnesses[k].sample = picks[k];
    free(over);
}

static base_point base_point_of(const evidence *found, size_t sample) {
    if (!found->seen)
        return shape_vertex_point(found->draw->base, sample);
    const mesh_sample *seen = &found->seen[sample];
    return shape_triangle_point(found->draw->base, seen->triangle, seen->second, seen->third);
}

static void evaluate_surface(inquiry *q) {
    base_point *points = NEW(base_point, q->count);
    surface_point *results = NEW(surface_point, q->count);
    for (size_t i = 0; i < q->count; i++)
        points[i] = q->witnesses[i].base = base_point_of(q->found, q->witnesses[i].sample);
    surface_evaluate(q->found->surface, points, q->count, q->found->seen, results);
    for (size_t i = 0; i < q->count; i++) {
        q->witnesses[i].point = results[i];
        points[i].rate.n[0] = points[i].rate.n[1] = (dvec3){0};
    }
    surface_evaluate_roughly(q->found->surface, points, q->count, false, results);
    for (size_t i = 0; i < q->count; i++)
        q->witnesses[i].frozen = surface_point_normal(&results[i]);
    free(points);
    free(results);
}

static void find_detail(const evidence *found, witness *w) {
    size_t part = 0;
    while (found->part_starts[part + 1] <= w->sample)
        part++;
    w->map = draw_normal_map(found->draw, part);
    w->detail = surface_detail(found->surface, part, &w->base, &w->point);
    w->slack = interpolation_error(found, w->sample, surface_point_normal(&w->point));
    if (!w->map.image) {
        w->map.object_space = false;
        return;
    }
    if (w->map.object_space)
        w->detail =
            dmat3_apply(tangent_frame(surface_point_normal(&w->point), w->point.along[0], w->base.w), w->detail);
    w->texel = normal_map_texel(&w->map, w->base.uv);
    w->slack += dvec3_angle(normal_map_decode(&w->map, w->texel), w->detail);
}

static unsigned find_traits(const inquiry *q) {
    const draw *d = q->found->draw;
    double sideways = 0, moved = 0, turning = 0;
    for (const witness *w = q->witnesses; w < q->witnesses + q->count; w++) {
        dvec3 displacement = dvec3_sub(w->point.q, w->base.p);
        dvec3 outward = d->bindings.position.space == SPACE_WORLD
                            ? dmat3_apply_transposed(q->normal_matrix, dmat3_apply(q->normal_matrix, w->base.n))
                            : w->base.n;
        moved += dvec3_length(displacement);
        sideways += dvec3_length(dvec3_reject(displacement, dvec3_normalize(outward)));
        turning += dvec3_length(w->base.rate.n[0]) + dvec3_length(w->base.rate.n[1]);
    }
    bool displaced = moved > 1e-6 * d->base->extent * (double)q->count, detail = evidence_has_detail(q->found);
    bool map = detail && draw_has_normal_map(d), relief = detail && d->detail.relief;
    return (displaced ? IS_DISPLACED : 0U) | (turning > 0 ? IS_CURVED : 0U) |
           (sideways > SIDEWAYS_SHARE * moved ? MOVES_SIDEWAYS : MOVES_ONLY_OUTWARD) | (detail ? HAS_DETAIL : 0U) |
           (map ? HAS_MAP : 0U) | (relief && !map ? HAS_RELIEF_ONLY : 0U) | (displaced || relief ? HAS_FORMULA : 0U) |
           (draw_is_users(d) ? HAS_OWN_SHADER : 0U) | (q->found->seen ? AT_PIXELS : AT_VERTICES);
}

inquiry *inquiry_open(const evidence *found, const bool *eligible) {
    inquiry *q = NEW(inquiry, 1);
    q->found = found;
    q->tolerance = found->tolerance;
    q->model = found->draw->transform;
    q->view = camera_view(found->lens);
    q->normal_matrix = dmat3_inverse_transpose(q->model.linear);
    q->judged_to_world = draw_normal_to_world(found->draw, found->lens);
    choose_samples(q, found->measured, eligible);
    evaluate_surface(q);
    for (witness *w = q->witnesses; w < q->witnesses + q->count; w++) {
        w->got = dvec3_normalize(dvec3_load(found->measured->got[w->sample]));
        w->error = found->measured->angles[w->sample];
        w->detail = (dvec3){0, 0, 1};
        if (found->seen)
            find_detail(found, w);
    }
    q->traits = find_traits(q) | code_traits(found);
    return q;
}

inquiry *inquiry_open_picture(const samples *measured, const bool *eligible, double tolerance, double slack) {
    inquiry *q = NEW(inquiry, 1);
    q->tolerance = tolerance;
    q->traits = IS_PICTURE;
    choose_samples(q, measured, eligible);
    for (witness *w = q->witnesses; w < q->witnesses + q->count; w++) {
        w->got = dvec3_normalize(dvec3_load(measured->got[w->sample]));
        w->detail = dvec3_load(measured->want[w->sample]);
        w->error = measured->angles[w->sample];
        w->slack = slack;
    }
    return q;
}

void inquiry_close(inquiry *q) {
    if (!q)
        return;
    free((void *)q->neighbours.items);
    arena_free(&q->pool);
    free(q);
}

dmat3 witness_frame(const witness *w, dvec3 normal) {
    return w->map.object_space ? DMAT3_IDENTITY : tangent_frame(normal, w->point.along[0], w->base.w);
}

dmat3 inquiry_carry(const inquiry *q, const witness *w, dmat3 frame) {
    return q->found->draw->detail.engine_frame && !w->map.object_space ? engine_frame(frame, q->model.linear)
                                                                       : dmat3_mul(q->normal_matrix, frame);
}

double inquiry_error(const inquiry *q, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += q->witnesses[i].error;
    return sum / (double)count;
}

double inquiry_slack(const inquiry *q, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += q->witnesses[i].slack;
    return sum / (double)count;
}
