#include "check/vertices.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "judge/judge.h"

bool vertices_prepare(actor *a, gl_context *gl, const camera *lens, error *err) {
    return actor_survey(a, lens, err) && actor_place(a, gl, err) && actor_project(a, gl, lens, err);
}

/* A sample in the middle of each triangle, whose reference is the drawn triangle's own normal. */
static pixel_samples face_samples(const actor *a, const camera *lens, arena *pool) {
    const mesh *geometry = a->draw->base->mesh;
    size_t count = geometry->triangle_count, *part_starts = ARENA_NEW(pool, size_t, geometry->part_count + 1);
    mesh_sample *seen = ARENA_NEW(pool, mesh_sample, count);
    float(*want)[3] = arena_new(pool, count, sizeof *want);
    uint8_t *excluded = ARENA_NEW(pool, uint8_t, count);
    affine to_world = draw_position_to_world(a->draw, lens);
    double side = dmat3_determinant(a->draw->transform.linear) < 0 ? -1 : 1;
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        dvec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] =
                affine_apply(to_world, dvec3_load(actor_positions(a)[geometry->indices[3 * (size_t)triangle + k]]));
        dvec3 normal =
            dvec3_normalize(dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0])));
        seen[triangle] = (mesh_sample){0, triangle, 1.0f / 3, 1.0f / 3};
        dvec3_store(want[triangle], dvec3_scale(normal, side));
        excluded[triangle] = dvec3_is_finite(normal) ? EXCLUDED_NOT : EXCLUDED_SINGULAR;
    }
    for (size_t part = 0; part < geometry->part_count; part++)
        part_starts[part + 1] = part_starts[part] + geometry->parts[part].triangle_count;
    return (pixel_samples){count, seen, part_starts, (const float(*)[3])want, excluded, false};
}

static const vec4_array *written_normals(const actor *a, const camera *lens, arena *pool) {
    size_t count = draw_vertex_count(a->draw);
    assert(a->own_normals);
    vec4_array *normals = memcpy(ARENA_NEW(pool, vec4_array, count), a->own_normals, count * sizeof(vec4_array));
    draw_normals_to_world(a->draw, lens, normals, count);
    return (const vec4_array *)normals;
}

vertices_result vertices_judge(const actor *a, const vertices_request *request) {
    static const expectation no_cause = {.text = "cause == none", .cause = "none"};
    arena pool = {0};
    const judge_opts opts = {a->draw, a->surface, request->lens, request->tolerance, request->strict, true};
    const vec4_array *got = request->given ? request->given : written_normals(a, request->lens, &pool);
    pixel_samples faces = request->faceted ? face_samples(a, request->lens, &pool) : (pixel_samples){0};
    size_t count = request->faceted ? faces.count : draw_vertex_count(a->draw);
    vertices_result result = {.variant = json_pack("{so ss}", "name", json_text(request->name), "method", "shader"),
                              .angles = NEW(float, 5 * count)};
    judgement judged =
        request->faceted ? judge_pixels(&opts, &faces, got, result.angles) : judge_vertices(&opts, got, result.angles);
    const levels figures = {a->draw->name, request->faceted ? NULL : &judged.figures,
                            request->faceted ? &judged.figures : NULL};
    const object_outcome object = {figures, request->faceted,
                                   request->faceted ? "mesh" : judge_reference_name(&opts, &judged)};
    char *doubt = judge_doubt(&opts);
    const variant_outcome found = {figures,      &object, 1,   request->tolerance, NAN, json_array(),
                                   json_array(), doubt,   NULL};
    judge_explain(&opts, &judged, found.causes, found.notes);
    result.status = verdict_judge(&found, &no_cause, 1, result.variant);
    json_decref(found.causes);
    json_decref(found.notes);
    free(doubt);
    result.want = memcpy(result.angles + count, judged.set.want, count * sizeof *result.want);
    result.slack = judged.set.slack ? memcpy(result.angles + 4 * count, judged.set.slack, count * sizeof(float)) : NULL;
    judgement_free(&judged);
    arena_free(&pool);
    return result;
}
