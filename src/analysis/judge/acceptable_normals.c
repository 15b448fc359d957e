/* The normals that a vertex may rightly have. */
#include <stdlib.h>
#include <string.h>

#include "analysis/judge/private.h"

/* The normals of the undisplaced mesh's fans, in world space. Where `chosen` is given and is 0, its own normals. */
static const float (*fans_at_rest(const judge_opts *opts, const float *chosen, arena *pool))[3] {
    const draw *d = opts->draw;
    const indexed_triangles triangles = mesh_triangles(d->base->mesh);
    const dmat3 normal_matrix = dmat3_inverse_transpose(d->transform.linear);
    fans resting = fans_find(&triangles, DMAT3_IDENTITY, shape_weld(d->base, triangles.positions, false));
    float(*normals)[3] = arena_new(pool, triangles.vertex_count, sizeof *normals);
    for (size_t i = 0; i < triangles.vertex_count; i++) {
        const float *own = !chosen || chosen[i] > 0 ? resting.at[i].normal : d->base->mesh->vertices[i].normal;
        dvec3_store(normals[i], dvec3_normalize(dmat3_apply(normal_matrix, dvec3_load(own))));
    }
    fans_free(&resting);
    return (const float(*)[3])normals;
}

normal_field field_of_reference(const judge_opts *opts, arena *pool) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    size_t count = draw_vertex_count(opts->draw);
    if (!facts->basis)
        return (normal_field){.want = (const float(*)[3])facts->want};
    float *slack = ARENA_NEW(pool, float, count);
    bool blended = facts->basis == BASIS_HYBRID && !opts->strict;
    for (size_t i = 0; i < count; i++) {
        double turn = blended ? dvec3_angle(dvec3_load(facts->want[i]), dvec3_load(facts->exact[i])) : 0;
        slack[i] = (float)(facts->slack[i] + BLENDING_SLACK * fmax(turn, 0) +
                           (facts->basis == BASIS_SMOOTHED ? LEVEL_SLACK * facts->level_noise : 0));
    }
    /* Wrong stored normals say nothing of where the shader started from. */
    const bool starts_from_fans = facts->basis == BASIS_TRIANGLES && !facts->stored.is_error;
    return (normal_field){.want = (const float(*)[3])facts->want,
                          .slack = slack,
                          .at_rest = starts_from_fans ? fans_at_rest(opts, NULL, pool) : NULL};
}

/* The triangles' normals where those disagree with the reference, and elsewhere the reference. */
static normal_field field_of_triangles(const judge_opts *opts, normal_field reference, arena *pool) {
    const mesh *geometry = opts->draw->base->mesh;
    size_t count = geometry->vertex_count, disagreeing = 0;
    const fans *drawn = surface_fans(opts->surface);
    float *unresolved = ARENA_NEW(pool, float, count);
    for (size_t i = 0; i < count; i++) {
        bool disagrees = fans_show_slope(drawn, i) &&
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
    return (normal_field){
        .want = (const float(*)[3])want, .slack = slack, .at_rest = fans_at_rest(opts, unresolved, pool)};
}

/* `step` is in object units. */
static normal_field field_of_differences(const judge_opts *opts, double step, arena *pool) {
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
    if (surface_facts_of(opts->surface)->triangles_because == BECAUSE_OF_STEPS)
        fans_grow(opts->draw->base->mesh, surface_fans(opts->surface)->welds, slack);
    free(seen);
    return (normal_field){.want = (const float(*)[3])want, .slack = slack};
}

static double cell_of(const draw *d) { return d->base->extent / sqrt((double)draw_instance_vertices(d)); }

/* In object units, and as if a height map spanned the mesh once. NaN if the draw has no such footprint. */
static double step_of(const judge_opts *opts, footprint size) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    const double extent = opts->draw->base->extent, cell = cell_of(opts->draw);
    if (size == FOOTPRINT_TEXEL)
        return facts->map_side && extent / facts->map_side < MOST_CELLS_A_TEXEL * cell ? extent / facts->map_side : NAN;
    /* By index, differences over less than a texel are flat, as stale normals are. */
    if (facts->basis)
        return NAN;
    return cell / (size == FOOTPRINT_HALF_CELL ? 2 : 5);
}

/* A map ends at the border, so the last facet is all that is known of the slope there. */
static void keep_facets_at_borders(const judge_opts *opts, normal_field reference, normal_field *averaged,
                                   arena *pool) {
    const size_t count = draw_vertex_count(opts->draw);
    const fans *drawn = surface_fans(opts->surface);
    float *bend = fans_bend(opts->draw->base->mesh, drawn->welds, *reference.want, 3);
    float(*want)[3] = arena_new(pool, count, sizeof *want), *slack = ARENA_NEW(pool, float, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_border = drawn->at[i].border && dvec3_is_finite(dvec3_load(reference.want[i]));
        memcpy(want[i], is_border ? reference.want[i] : averaged->want[i], sizeof want[i]);
        slack[i] = is_border ? fmaxf(bend[i], averaged->slack[i]) : averaged->slack[i];
    }
    free(bend);
    averaged->want = (const float(*)[3])want;
    averaged->slack = slack;
}

normal_field field_of_footprint(const judge_opts *opts, normal_field reference, footprint size, arena *pool) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (size == FOOTPRINT_CELL)
        return facts->basis == BASIS_TRIANGLES ? (normal_field){0} : field_of_triangles(opts, reference, pool);
    const double step = step_of(opts, size);
    const bool can_take_differences = facts->basis != BASIS_TRIANGLES || facts->triangles_because == BECAUSE_OF_STEPS;
    if (isnan(step) || !can_take_differences)
        return (normal_field){0};
    /* A step shorter than a cell is a reason only where the mesh does not resolve the surface. */
    if (size != FOOTPRINT_TEXEL && !field_of_triangles(opts, reference, pool).want)
        return (normal_field){0};
    normal_field averaged = field_of_differences(opts, step, pool);
    averaged.smooths_facets =
        size == FOOTPRINT_TEXEL && facts->basis != BASIS_TRIANGLES && step > FACETED_TEXEL_CELLS * cell_of(opts->draw);
    if (averaged.smooths_facets)
        keep_facets_at_borders(opts, reference, &averaged, pool);
    return averaged;
}

bool field_rejects_stale(const judge_opts *opts, const normal_field *field) {
    /* The slack on borders is too wide to rule anything out. */
    if (!surface_fans(opts->surface)->any_closed && !field->smooths_facets)
        return false;
    arena pool = {0};
    const float(*stale)[3] = field_of_stale_normals(opts, &pool);
    vec4_array *as_got = ARENA_NEW(&pool, vec4_array, draw_vertex_count(opts->draw));
    const fan_normal *drawn = surface_fans(opts->surface)->at;
    bool rejects = false;
    for (size_t i = 0; i < draw_vertex_count(opts->draw); i++) {
        dvec3_store(as_got[i], dvec3_load(stale[i]));
        rejects |= !drawn[i].border &&
                   dvec3_angle(dvec3_load(field->want[i]), dvec3_load(stale[i])) > opts->tolerance + field->slack[i];
    }
    rejects = rejects || control_finds_bias(opts, field, (const vec4_array *)as_got);
    arena_free(&pool);
    return rejects;
}

const float (*field_of_stale_normals(const judge_opts *opts, arena *pool))[3] {
    const mesh *geometry = opts->draw->base->mesh;
    dmat3 normal_matrix = dmat3_inverse_transpose(opts->draw->transform.linear);
    float(*stale)[3] = arena_new(pool, geometry->vertex_count, sizeof *stale);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        dvec3_store(stale[i], dvec3_normalize(dmat3_apply(normal_matrix, dvec3_load(geometry->vertices[i].normal))));
    return (const float(*)[3])stale;
}
