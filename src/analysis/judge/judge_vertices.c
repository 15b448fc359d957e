/* Judges the normals at the vertices.
 *
 * They are first held to the reference. If the user's own normals fail that, they may still be right in another way,
 * and are held in turn to: the triangles' normals where the mesh is too coarse for the exact surface; differences over
 * less than a cell; a height map with its facets smoothed; and stock skinning. Each of those is a field of normals with
 * some slack (acceptable_normals.c). The first that leaves no fault is recorded as the allowance, and its angles are
 * reported. Slack has to be earned: the normals must be nearer to that field than the exact ones are. */
#include <string.h>

#include "analysis/judge/private.h"

static void hold_to(const judge_opts *opts, normal_field field, judgement *found) {
    found->set.want = field.want;
    found->set.slack = field.slack;
    found->set.excluded = surface_facts_of(opts->surface)->excluded;
    if (opts->by_user && found->set.count)
        creases_score(opts, &found->set, &found->pool);
    found->figures = stats_measure(&found->set, opts->tolerance);
    found->is_fault = fault_in_stats(&found->figures, opts->tolerance, true);
}

/* Borders are left out, since their fans are one-sided. */
static bool earns_slack(const judge_opts *opts, const samples *set, const float (*exact)[3], const float (*drawn)[3]) {
    const fan_normal *own = surface_fans(opts->surface)->at;
    nearness sum = {0};
    for (size_t i = 0; i < set->count; i++)
        if (!own[i].border)
            nearness_add(&sum, dvec3_load(set->got[i]), dvec3_load(exact[i]), dvec3_load(drawn[i]), opts->tolerance);
    return nearness_earns_slack(sum);
}

/* Each vertex may fit either: a shader can be exact where the mesh resolves it and take differences elsewhere. */
static normal_field nearer_of(const judgement *found, normal_field a, normal_field b, arena *pool) {
    size_t count = found->set.count;
    float(*want)[3] = arena_new(pool, count, sizeof *want), *slack = ARENA_NEW(pool, float, count);
    for (size_t i = 0; i < count; i++) {
        dvec3 got = dvec3_load(found->set.got[i]);
        float slacks[2] = {a.slack ? a.slack[i] : 0, b.slack ? b.slack[i] : 0};
        double to_a = dvec3_angle(got, dvec3_load(a.want[i])), to_b = dvec3_angle(got, dvec3_load(b.want[i]));
        bool both_fit = to_a <= slacks[0] && to_b <= slacks[1],
             second = both_fit ? to_b < to_a : to_b - slacks[1] < to_a - slacks[0];
        memcpy(want[i], (second ? b : a).want[i], sizeof want[i]);
        slack[i] = slacks[second];
    }
    return (normal_field){(const float(*)[3])want, slack};
}

static bool fits_triangles(const judge_opts *opts, normal_field reference, judgement *found) {
    normal_field drawn = field_of_triangles(opts, reference, &found->pool);
    if (!drawn.want || !earns_slack(opts, &found->set, reference.want, drawn.want))
        return false;
    hold_to(opts, nearer_of(found, reference, drawn, &found->pool), found);
    return !found->is_fault;
}

/* Differences over a texel, or any step shorter than a cell, light some of the detail that the triangles leave out. */
static bool fits_finer_differences(const judge_opts *opts, normal_field reference, judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    bool unresolved = facts->basis == BASIS_STEPPED
                          ? facts->map_side
                          : !facts->basis && field_of_triangles(opts, reference, &found->pool).want;
    double extent = opts->draw->base->extent, cell = extent / sqrt((double)draw_instance_vertices(opts->draw));
    const double steps[] = {facts->map_side ? extent / facts->map_side : INFINITY, cell / FINE_STEPS_PER_CELL,
                            cell / FINEST_STEPS_PER_CELL};
    /* By index, differences over less than a texel are flat, as stale normals are. */
    bool stepped = facts->basis == BASIS_STEPPED;
    for (size_t i = 0; unresolved && i < (stepped ? 1 : COUNT_OF(steps)); i++) {
        normal_field finer = steps[i] < LONGEST_FINE_STEP * cell ? field_of_differences(opts, steps[i], &found->pool)
                                                                 : (normal_field){0};
        if (!finer.want || !earns_slack(opts, &found->set, reference.want, finer.want) ||
            (stepped && !earns_slack(opts, &found->set, (const float(*)[3])facts->exact, finer.want)))
            continue;
        hold_to(opts, nearer_of(found, reference, finer, &found->pool), found);
        if (!found->is_fault)
            return true;
    }
    return false;
}

static bool fits_between_texels(const judge_opts *opts, normal_field reference, judgement *found) {
    normal_field smoothed = field_between_texels(opts, reference, &found->pool);
    if (!smoothed.want || !earns_slack(opts, &found->set, field_of_stale_normals(opts, &found->pool), smoothed.want))
        return false;
    hold_to(opts, smoothed, found);
    return !found->is_fault;
}

static bool fits_stock_skinning(const judge_opts *opts, normal_field reference, judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (!facts->weights_held[0])
        return false;
    const float *slack = facts->only_skinned ? NULL : reference.slack;
    hold_to(opts,
            nearer_of(found, (normal_field){(const float(*)[3])facts->weights_held[0], slack},
                      (normal_field){(const float(*)[3])facts->weights_held[1], slack}, &found->pool),
            found);
    return !found->is_fault;
}

void vertices_measure(const judge_opts *opts, judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    normal_field reference = field_of_reference(opts, &found->pool);
    bool needs_earning = facts->basis == BASIS_STEPPED || facts->basis == BASIS_DEVIATING_NORMALS;
    if (needs_earning && !earns_slack(opts, &found->set, (const float(*)[3])facts->exact, reference.want))
        reference.slack = NULL;
    found->on_mesh = facts->basis;
    hold_to(opts, reference, found);
    if (!found->is_fault || !opts->by_user || found->figures.invalid)
        return;
    if (fits_triangles(opts, reference, found)) {
        found->on_mesh = true;
        found->allowance = ALLOWANCE_TRIANGLES;
        return;
    }
    if (fits_finer_differences(opts, reference, found)) {
        found->allowance = ALLOWANCE_DIFFERENCES;
        return;
    }
    if (facts->basis <= BASIS_SMOOTHED && fits_between_texels(opts, reference, found)) {
        found->allowance = ALLOWANCE_TEXELS;
        return;
    }
    found->allowance = fits_stock_skinning(opts, reference, found) ? ALLOWANCE_WEIGHTS : ALLOWANCE_NONE;
    hold_to(opts, reference, found);
}
