#include "analysis/measurement.h"

#include <stdlib.h>

#include "analysis/maps/map_pixels.h"

/* No angle is over this. */
#define ANY_ANGLE 180

static void measure_raster(const variant_run *run, size_t index, measurement *all) {
    const evaluated_frame *frame = run->frame;
    const evaluated_draw *evaluated = &frame->draws[index];
    measured_draw *own = &all->draws[index];
    sample_range range = frame_samples_of(evaluated, frame->pixels);
    size_t parts = evaluated->draw->base->mesh->part_count, *part_starts = ARENA_NEW(&all->pool, size_t, parts + 1);
    for (size_t part = 0; part <= parts; part++)
        part_starts[part] = frame->pixels->starts[evaluated->first_part + part] - range.first;
    own->pixels = (pixel_samples){.count = range.count,
                                  .seen = frame->pixels->samples + range.first,
                                  .part_starts = part_starts,
                                  .want = (const float(*)[3])frame->want + range.first,
                                  .excluded = run->excluded + range.first,
                                  .from_fragment_shader = !run->computed[index].pixel_shader};
    own->at_pixels = judge_pixels(&own->opts, &own->pixels, (const vec4_array *)run->got + range.first,
                                  all->pixel_angles + range.first);
    own->judged_at_pixels = run->computed[index].judged_at_pixels || draw_has_detail(evaluated->draw);
}

/* A sample in the middle of each triangle, whose reference is the drawn triangle's own normal. */
static pixel_samples sample_faces(const evaluated_frame *frame, const evaluated_draw *evaluated, arena *pool) {
    const mesh *geometry = evaluated->draw->base->mesh;
    size_t count = geometry->triangle_count, *part_starts = ARENA_NEW(pool, size_t, geometry->part_count + 1);
    mesh_sample *seen = ARENA_NEW(pool, mesh_sample, count);
    float(*want)[3] = arena_new(pool, count, sizeof *want);
    uint8_t *excluded = ARENA_NEW(pool, uint8_t, count);
    affine to_world = draw_position_to_world(evaluated->draw, &frame->camera);
    const vec4_array *positions = evaluated_draw_positions(evaluated);
    double side = dmat3_determinant(evaluated->draw->transform.linear) < 0 ? -1 : 1;
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        dvec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = affine_apply(to_world, dvec3_load(positions[geometry->indices[3 * (size_t)triangle + k]]));
        dvec3 normal =
            dvec3_normalize(dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0])));
        seen[triangle] = (mesh_sample){0, triangle, 1.0f / 3, 1.0f / 3};
        dvec3_store(want[triangle], dvec3_scale(normal, side));
        excluded[triangle] = dvec3_is_finite(normal) ? EXCLUDED_NOT : EXCLUDED_SINGULAR;
    }
    for (size_t part = 0; part < geometry->part_count; part++)
        part_starts[part + 1] = part_starts[part] + geometry->parts[part].triangle_count;
    return (pixel_samples){.count = count,
                           .seen = seen,
                           .part_starts = part_starts,
                           .want = (const float(*)[3])want,
                           .excluded = excluded};
}

static void measure_faces(const variant_run *run, size_t index, measurement *all) {
    measured_draw *own = &all->draws[index];
    own->pixels = sample_faces(run->frame, &run->frame->draws[index], &all->pool);
    float *angles = ARENA_NEW(&all->pool, float, own->pixels.count);
    own->at_pixels = judge_pixels(&own->opts, &own->pixels, (const vec4_array *)run->computed[index].at_faces, angles);
    own->at_pixels.on_mesh = true;
    own->at_pixels.resolution = own->opts.tolerance; /* the stored normals play no part */
    own->judged_at_pixels = true;
}

measurement measure_pixels(const variant_run *run, bool strict) {
    const evaluated_frame *frame = run->frame;
    measurement all = {.draws = NEW(measured_draw, frame->draw_count),
                       .count = frame->draw_count,
                       .pixel_angles = frame->pixels ? NEW(float, frame->pixels->count) : NULL};
    for (size_t i = 0; i < all.count; i++) {
        const bool is_detail = frame->draws[i].draw->bindings.normal.is_detail;
        all.draws[i].opts = (judge_opts){.draw = frame->draws[i].draw,
                                         .surface = frame->draws[i].surface,
                                         .cam = &frame->camera,
                                         .tolerance = is_detail ? ANY_ANGLE : run->spec->tolerance,
                                         .strict = strict,
                                         .by_user = run->kinds[i] == METHOD_SHADER || run->kinds[i] == METHOD_ANALYTIC};
        all.draws[i].has_pixels = run->computed[i].at_faces || (frame->pixels && !lit_parts_find(frame->lit, i, 0));
        if (run->computed[i].at_faces)
            measure_faces(run, i, &all);
        else if (all.draws[i].has_pixels)
            measure_raster(run, i, &all);
    }
    return all;
}

void measure_vertices(measurement *measured, const variant_run *run) {
    for (size_t i = 0; i < measured->count; i++) {
        measured_draw *own = &measured->draws[i];
        const vec4_array *got = (const vec4_array *)run->computed[i].at_vertices;
        float *angles = ARENA_NEW(&measured->pool, float, got ? draw_vertex_count(own->opts.draw) : 0);
        own->at_vertices = judge_vertices(&own->opts, got, angles);
    }
}

void measurement_paint_lit_part(measurement *measured, const evaluated_frame *frame, const lit_part *lit,
                                const map_use *misread) {
    const measured_draw *own = &measured->draws[lit->draw];
    const mesh *geometry = own->opts.draw->base->mesh;
    const size_t *start = &frame->pixels->starts[frame->draws[lit->draw].first_part + lit->part];
    const seen_points points = {geometry, geometry->parts[lit->part].first_triangle, frame->pixels->samples + start[0],
                                start[1] - start[0]};
    float *angles = measured->pixel_angles + start[0];
    if (misread) {
        map_pixels_evaluate(misread, &points, (map_pixels){.angles = angles});
        return;
    }
    const float *at_vertices = own->at_vertices.set.count ? own->at_vertices.set.angles : NULL;
    for (size_t i = 0; i < points.count; i++) {
        const mesh_sample *seen = &points.seen[i];
        const uint32_t *corners = geometry->indices + 3 * (size_t)seen->triangle;
        if (at_vertices)
            angles[i] = at_vertices[corners[0]] * (1 - seen->second - seen->third) +
                        at_vertices[corners[1]] * seen->second + at_vertices[corners[2]] * seen->third;
        else
            angles[i] = own->misread_map ? 0 : own->at_pixels.set.angles[seen->triangle];
    }
}

void measurement_free(measurement *measured) {
    for (size_t i = 0; i < measured->count; i++) {
        judgement_free(&measured->draws[i].at_vertices);
        judgement_free(&measured->draws[i].at_pixels);
    }
    free(measured->draws);
    free(measured->pixel_angles);
    arena_free(&measured->pool);
    *measured = (measurement){0};
}

stats measurement_join(const measurement *measured, bool at_pixels) {
    samples *sets = NEW(samples, measured->count);
    stats *each = NEW(stats, measured->count);
    for (size_t i = 0; i < measured->count; i++) {
        const judgement *level = at_pixels ? &measured->draws[i].at_pixels : &measured->draws[i].at_vertices;
        sets[i] = level->set;
        each[i] = level->figures;
    }
    stats joined = stats_join(sets, each, measured->count);
    free(sets);
    free(each);
    return joined;
}

bool measurement_has_fragment_shader(const measurement *measured) {
    for (size_t i = 0; i < measured->count; i++)
        if (measured->draws[i].pixels.from_fragment_shader)
            return true;
    return false;
}

bool measurement_faults_fragment_shader(const measurement *measured) {
    for (size_t i = 0; i < measured->count; i++) {
        const measured_draw *own = &measured->draws[i];
        if (own->pixels.from_fragment_shader && own->at_pixels.is_fault && !own->at_pixels.allowance)
            return true;
    }
    return false;
}
