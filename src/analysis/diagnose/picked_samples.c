#include "analysis/diagnose/picked_samples.h"

#include <stdlib.h>

#include "analysis/diagnose/code_traits.h"
#include "analysis/diagnose/interpolation_error.h"
#include "base/measure/pick.h"
#include "base/thresholds/diagnose.h"

/* Half from those that are over the tolerance, and half from all. */
static void choose_samples(picked_samples *picked, const samples *measured, const bool *eligible) {
    bool *over = NEW(bool, measured->count);
    for (size_t i = 0; i < measured->count; i++)
        over[i] = measured->angles[i] > picked->tolerance;
    size_t picks[MOST_PICKED];
    picked->count = pick_samples(eligible, over, measured->count, picks, MOST_PICKED) ? MOST_PICKED : 0;
    for (size_t k = 0; k < picked->count; k++)
        picked->items[k].index = picks[k];
    free(over);
}

static base_point base_point_of(const diagnose_input *input, size_t sample) {
    if (!input->seen)
        return shape_vertex_point(input->draw->base, sample);
    const mesh_sample *seen = &input->seen[sample];
    return shape_triangle_point(input->draw->base, seen->triangle, seen->second, seen->third);
}

static void evaluate_surface(picked_samples *picked) {
    base_point *points = NEW(base_point, picked->count);
    surface_point *results = NEW(surface_point, picked->count);
    for (size_t i = 0; i < picked->count; i++)
        points[i] = picked->items[i].base = base_point_of(picked->input, picked->items[i].index);
    surface_evaluate(picked->input->surface, points, picked->count, picked->input->seen, results);
    for (size_t i = 0; i < picked->count; i++) {
        picked->items[i].point = results[i];
        points[i].rate.n[0] = points[i].rate.n[1] = (dvec3){0};
    }
    surface_evaluate_roughly(picked->input->surface, points, picked->count, false, results);
    for (size_t i = 0; i < picked->count; i++)
        picked->items[i].frozen = surface_point_normal(&results[i]);
    free(points);
    free(results);
}

static void find_detail(const diagnose_input *input, picked_sample *sample) {
    size_t part = 0;
    while (input->part_starts[part + 1] <= sample->index)
        part++;
    sample->map = draw_normal_map(input->draw, part);
    sample->detail = surface_detail(input->surface, part, &sample->base, &sample->point);
    sample->slack = interpolation_error(input, sample->index, surface_point_normal(&sample->point));
    if (!sample->map.image) {
        sample->map.object_space = false;
        return;
    }
    if (sample->map.object_space)
        sample->detail =
            dmat3_apply(tangent_frame(surface_point_normal(&sample->point), sample->point.along[0], sample->base.w),
                        sample->detail);
    sample->texel = normal_map_texel(&sample->map, sample->base.uv);
    sample->slack += dvec3_angle(normal_map_decode(&sample->map, sample->texel), sample->detail);
}

static unsigned find_traits(const picked_samples *picked) {
    const draw *d = picked->input->draw;
    double sideways = 0, moved = 0, turning = 0;
    for (const picked_sample *sample = picked->items; sample < picked->items + picked->count; sample++) {
        dvec3 displacement = dvec3_sub(sample->point.q, sample->base.p);
        dvec3 outward =
            d->bindings.position.space == SPACE_WORLD
                ? dmat3_apply_transposed(picked->normal_matrix, dmat3_apply(picked->normal_matrix, sample->base.n))
                : sample->base.n;
        moved += dvec3_length(displacement);
        sideways += dvec3_length(dvec3_reject(displacement, dvec3_normalize(outward)));
        turning += dvec3_length(sample->base.rate.n[0]) + dvec3_length(sample->base.rate.n[1]);
    }
    bool displaced = moved > 1e-6 * d->base->extent * (double)picked->count,
         detail = samples_have_detail(picked->input);
    bool map = detail && draw_has_normal_map(d), relief = detail && d->detail.relief;
    return (displaced ? IS_DISPLACED : 0U) | (turning > 0 ? IS_CURVED : 0U) |
           (sideways > SIDEWAYS_SHARE * moved ? MOVES_SIDEWAYS : MOVES_ONLY_OUTWARD) | (detail ? HAS_DETAIL : 0U) |
           (map ? HAS_MAP : 0U) | (relief && !map ? HAS_RELIEF_ONLY : 0U) | (displaced || relief ? HAS_FORMULA : 0U) |
           (draw_is_users(d) ? HAS_OWN_SHADER : 0U) | (picked->input->seen ? AT_PIXELS : AT_VERTICES);
}

static bool has_heights_by_cell(const diagnose_input *input) {
    return surface_facts_of(input->surface)->triangles_because == BECAUSE_OF_STEPS;
}

/* A step only smooths a surface. But between the cells of heights, some step imitates any factor. */
static bool is_too_steep_for_a_step(const picked_samples *picked) {
    double excess = 0;
    for (const picked_sample *sample = picked->items; sample < picked->items + picked->count; sample++)
        excess += dvec3_angle(dmat3_apply_transposed(picked->model.linear, sample->got), sample->base.n) -
                  dvec3_angle(sample->normal, sample->base.n);
    return has_heights_by_cell(picked->input) && excess > 0;
}

/* Heights that come by cell have no slope at a vertex but that of the triangles round it. */
static dvec3 true_normal_of(const picked_samples *picked, const picked_sample *sample) {
    const diagnose_input *input = picked->input;
    if (input->seen || !has_heights_by_cell(input))
        return dvec3_scale(surface_point_normal(&sample->point), draw_instance_side(input->draw, sample->base.vertex));
    return dvec3_normalize(
        dmat3_apply_transposed(picked->model.linear, dvec3_load(input->measured->want[sample->index])));
}

picked_samples *picked_samples_create(const diagnose_input *input, const bool *eligible) {
    picked_samples *picked = NEW(picked_samples, 1);
    picked->input = input;
    picked->tolerance = input->tolerance;
    picked->model = input->draw->transform;
    picked->view = camera_view(input->cam);
    picked->normal_matrix = dmat3_inverse_transpose(picked->model.linear);
    picked->judged_to_world = draw_normal_to_world(input->draw, input->cam);
    choose_samples(picked, input->measured, eligible);
    evaluate_surface(picked);
    for (picked_sample *sample = picked->items; sample < picked->items + picked->count; sample++) {
        sample->got = dvec3_normalize(dvec3_load(input->measured->got[sample->index]));
        sample->error = input->measured->angles[sample->index];
        sample->normal = true_normal_of(picked, sample);
        sample->detail = (dvec3){0, 0, 1};
        if (input->seen)
            find_detail(input, sample);
    }
    picked->traits = find_traits(picked) | code_traits(input);
    if (is_too_steep_for_a_step(picked))
        picked->traits &= ~(unsigned)MAY_TAKE_DIFFERENCES;
    return picked;
}

picked_samples *picked_samples_of_picture(const samples *measured, const bool *eligible, double tolerance,
                                          double slack) {
    picked_samples *picked = NEW(picked_samples, 1);
    picked->tolerance = tolerance;
    picked->traits = IS_PICTURE;
    choose_samples(picked, measured, eligible);
    for (picked_sample *sample = picked->items; sample < picked->items + picked->count; sample++) {
        sample->got = dvec3_normalize(dvec3_load(measured->got[sample->index]));
        sample->detail = dvec3_load(measured->want[sample->index]);
        sample->error = measured->angles[sample->index];
        sample->slack = slack;
    }
    return picked;
}

void picked_samples_destroy(picked_samples *picked) {
    if (!picked)
        return;
    free((void *)picked->neighbours.items);
    arena_free(&picked->pool);
    free(picked);
}

dmat3 picked_sample_frame(const picked_sample *sample, dvec3 normal) {
    return sample->map.object_space ? DMAT3_IDENTITY : tangent_frame(normal, sample->point.along[0], sample->base.w);
}

dmat3 picked_frame_to_world(const picked_samples *picked, const picked_sample *sample, dmat3 frame) {
    return picked->input->draw->detail.engine_frame && !sample->map.object_space
               ? engine_frame(frame, picked->model.linear)
               : dmat3_mul(picked->normal_matrix, frame);
}

double picked_samples_error(const picked_samples *picked, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += picked->items[i].error;
    return sum / (double)count;
}

double picked_samples_slack(const picked_samples *picked) {
    double sum = 0;
    for (size_t i = 0; i < picked->count; i++)
        sum += picked->items[i].slack;
    return sum / (double)picked->count;
}
