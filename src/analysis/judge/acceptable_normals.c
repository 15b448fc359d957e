/* The normals that a vertex may rightly have. */
#include <stdlib.h>
#include <string.h>

#include "analysis/judge/private.h"

normal_field field_of_reference(const judge_opts *opts, arena *pool) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    size_t count = draw_vertex_count(opts->draw);
    if (!facts->basis)
        return (normal_field){(const float(*)[3])facts->want, NULL};
    float *slack = ARENA_NEW(pool, float, count);
    bool blended = facts->basis == BASIS_HYBRID && !opts->strict;
    for (size_t i = 0; i < count; i++) {
        double turn = blended ? dvec3_angle(dvec3_load(facts->want[i]), dvec3_load(facts->exact[i])) : 0;
        slack[i] = (float)(facts->slack[i] + BLENDING_SLACK * fmax(turn, 0) +
                           (facts->basis == BASIS_SMOOTHED ? LEVEL_SLACK * facts->level_noise : 0));
    }
    return (normal_field){(const float(*)[3])facts->want, slack};
}

normal_field field_of_triangles(const judge_opts *opts, normal_field reference, arena *pool) {
    const mesh *geometry = opts->draw->base->mesh;
    size_t count = geometry->vertex_count, disagreeing = 0;
    if (surface_facts_of(opts->surface)->basis >= BASIS_TRIANGLES)
        return (normal_field){0};
    const fans *drawn = surface_fans(opts->surface);
    float *unresolved = ARENA_NEW(pool, float, count);
    for (size_t i = 0; i < count; i++) {
        bool disagrees = !drawn->at[i].border &&
                         dvec3_angle(dvec3_load(drawn->at[i].normal), dvec3_load(reference.want[i])) > opts->tolerance;
        unresolved[i] = disagrees;
        disagreeing += disagrees;
    }
    if (!disagreeing)
        return (normal_field){0};
    for (int ring = 0; ring < DISAGREEMENT_RINGS; ring++)
        fans_grow(geometry, drawn->welds, unresolved);
    float(*want)[3] = memcpy(arena_new(pool, count, sizeof *want), reference.want, count * sizeof *want);
    float *slack = ARENA_NEW(pool, float, count),
          *bend = fans_bend(geometry, drawn->welds, drawn->at->normal, sizeof(fan_normal) / sizeof(float));
    for (size_t i = 0; i < count; i++) {
        const fan_normal *own = &drawn->at[i];
        slack[i] = reference.slack ? reference.slack[i] : 0;
        if (unresolved[i] > 0 && dvec3_is_finite(dvec3_load(own->normal))) {
            memcpy(want[i], own->normal, sizeof want[i]);
            /* A fan on the border has triangles on one side only, where a stencil may reach across. */
            slack[i] = fmaxf(own->spread, bend[i] / 2) + (own->border ? bend[i] : 0);
        }
    }
    free(bend);
    return (normal_field){(const float(*)[3])want, slack};
}

normal_field field_of_differences(const judge_opts *opts, double step, arena *pool) {
    size_t count = draw_vertex_count(opts->draw);
    const fan_normal *drawn = surface_fans(opts->surface)->at;
    fan_normal *seen = NEW(fan_normal, count);
    surface_take_differences(opts->surface, step, seen);
    float(*want)[3] = arena_new(pool, count, sizeof *want), *slack = ARENA_NEW(pool, float, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(want[i], seen[i].normal, sizeof want[i]);
        slack[i] = seen[i].spread * (drawn[i].border ? 2.0f : 1.0f);
    }
    /* By index, a step that is not quite a texel now and then finds the same one, and the slope there is only a guess.
     */
    if (surface_facts_of(opts->surface)->basis == BASIS_STEPPED)
        fans_grow(opts->draw->base->mesh, surface_fans(opts->surface)->welds, slack);
    free(seen);
    return (normal_field){(const float(*)[3])want, slack};
}

normal_field field_between_texels(const judge_opts *opts, normal_field reference, arena *pool) {
    const mesh *geometry = opts->draw->base->mesh;
    int side = surface_facts_of(opts->surface)->map_side;
    /* As if the map spanned the mesh once. */
    double vertices_a_texel = side ? sqrt((double)draw_instance_vertices(opts->draw)) / side : 0;
    if (vertices_a_texel < LEAST_VERTICES_A_TEXEL || vertices_a_texel > MOST_VERTICES_A_TEXEL)
        return (normal_field){0};
    const uint32_t *welds = surface_fans(opts->surface)->welds;
    float *bend = fans_bend(geometry, welds, *reference.want, 3),
          *slack = ARENA_NEW(pool, float, geometry->vertex_count);
    for (int ring = 1; ring < vertices_a_texel; ring++)
        fans_grow(geometry, welds, bend);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        slack[i] = bend[i] + (reference.slack ? reference.slack[i] : 0);
    free(bend);
    return (normal_field){reference.want, slack};
}

const float (*field_of_stale_normals(const judge_opts *opts, arena *pool))[3] {
    const mesh *geometry = opts->draw->base->mesh;
    dmat3 normal_matrix = dmat3_inverse_transpose(opts->draw->transform.linear);
    float(*stale)[3] = arena_new(pool, geometry->vertex_count, sizeof *stale);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        dvec3_store(stale[i], dvec3_normalize(dmat3_apply(normal_matrix, dvec3_load(geometry->vertices[i].normal))));
    return (const float(*)[3])stale;
}
