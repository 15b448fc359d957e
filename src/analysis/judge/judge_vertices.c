/* Judges the normals at the vertices.
 *
 * They are first held to the reference. If the user's own normals fail that, they may still be right in two other ways:
 * as the normals of the surface averaged over some footprint, or as stock skinning gives them. Each way is a field of
 * normals with some slack (acceptable_normals.c), and is tried by one rule: each normal is within the tolerance and its
 * slack, and the control finds no bias in them all (control.c). The first way that fits is recorded as the allowance.
 *
 * Where the mesh has no stored normals that can be trusted, there is nothing to differentiate along. The normals are
 * then held to the drawn triangles, by the rule that `audit` has. */
#include <string.h>

#include "analysis/judge/private.h"

static void measure_against(const judge_opts *opts, normal_field field, judgement *found) {
    found->set.want = field.want;
    found->set.slack = field.slack;
    found->set.excluded = excluded_of(opts, &field);
    if (opts->by_user && found->set.count && !field.excluded)
        creases_score(opts, &found->set, &found->pool);
    found->figures = stats_measure(&found->set, opts->tolerance);
    found->is_fault = fault_in_stats(&found->figures, opts->tolerance, true);
    found->resolution = control_resolution(opts, field.slack);
}

/* Normals that pass only by their slack lose it if they are biased. */
static void apply_control(const judge_opts *opts, const normal_field *field, judgement *found) {
    if (found->is_fault || !(found->figures.max > opts->tolerance) || !found->set.slack ||
        !control_finds_bias(opts, field, found->set.got))
        return;
    measure_against(opts, (normal_field){.want = field->want, .excluded = field->excluded}, found);
}

static void hold_to(const judge_opts *opts, normal_field field, judgement *found) {
    measure_against(opts, field, found);
    apply_control(opts, &field, found);
}

static bool earns_slack(const judge_opts *opts, const samples *set, const float (*exact)[3], const float (*drawn)[3]) {
    nearness sum = {0};
    for (size_t i = 0; i < set->count; i++)
        if (fans_show_slope(surface_fans(opts->surface), i))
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
    return (normal_field){.want = (const float(*)[3])want, .slack = slack};
}

static bool fits_footprint(const judge_opts *opts, normal_field reference, footprint size, judgement *found) {
    const normal_field averaged = field_of_footprint(opts, reference, size, &found->pool);
    if (!averaged.want || !(averaged.smooths_facets || earns_slack(opts, &found->set, reference.want, averaged.want)))
        return false;
    measure_against(opts, nearer_of(found, reference, averaged, &found->pool), found);
    if (found->is_fault || control_finds_bias(opts, &averaged, found->set.got))
        return false;
    found->resolution = control_resolution(opts, averaged.slack);
    found->passes_stale = !field_rejects_stale(opts, &averaged);
    return true;
}

static bool fits_stock_skinning(const judge_opts *opts, normal_field reference, judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (!facts->weights_held[0])
        return false;
    normal_field ways[2];
    for (size_t k = 0; k < 2; k++)
        ways[k] = (normal_field){.want = (const float(*)[3])facts->weights_held[k],
                                 .slack = facts->only_skinned ? NULL : reference.slack};
    hold_to(opts, nearer_of(found, ways[0], ways[1], &found->pool), found);
    return !found->is_fault;
}

static void look_for_allowance(const judge_opts *opts, normal_field reference, judgement *found) {
    const judgement by_reference = *found;
    for (footprint size = 0; size < FOOTPRINT_COUNT; size++) {
        if (fits_footprint(opts, reference, size, found)) {
            found->allowance = ALLOWANCE_FOOTPRINT;
            found->footprint = size;
            found->on_mesh |= size == FOOTPRINT_CELL;
            return;
        }
    }
    if (fits_stock_skinning(opts, reference, found))
        found->allowance = ALLOWANCE_WEIGHTS;
    const double resolution = found->allowance ? found->resolution : by_reference.resolution;
    measure_against(opts, (normal_field){.want = reference.want, .slack = by_reference.set.slack}, found);
    found->resolution = resolution;
}

/* Whether the normals are nearer to the wrong stored ones, where those are wrong, than to the triangles'. */
static bool hands_on_stored_normals(const judge_opts *opts, const vec4_array *got) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    double nearer = 0;
    for (size_t i = 0; facts->stored.is_error && i < draw_vertex_count(opts->draw); i++) {
        const dvec3 normal = dvec3_load(got[i]);
        const double more =
            dvec3_angle(normal, dvec3_load(facts->want[i])) - dvec3_angle(normal, dvec3_load(facts->exact[i]));
        if (facts->stored.wrong[i] && isfinite(more))
            nearer += more;
    }
    return nearer > 0;
}

/* The rule says which normals are wrong, so all the others get slack enough for anything. */
static void hold_to_triangles(const judge_opts *opts, normal_field reference, judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    triangle_fit fit = triangle_fit_as_drawn(opts->draw, (const vec4_array *)facts->positions,
                                             draw_position_to_world(opts->draw, opts->cam).linear, found->set.got);
    const bool hands_on = hands_on_stored_normals(opts, found->set.got);
    float *slack = ARENA_NEW(&found->pool, float, found->set.count);
    uint8_t *excluded = ARENA_NEW(&found->pool, uint8_t, found->set.count);
    for (size_t i = 0; i < found->set.count; i++) {
        const bool is_wrong = fit.wrong[i] || (hands_on && facts->stored.wrong[i]);
        slack[i] = is_wrong ? 0 : 180;
        excluded[i] = fit.is_known[i] ? facts->excluded[i] : EXCLUDED_DISCARDED;
    }
    reference.excluded = excluded;
    reference.slack = slack;
    hold_to(opts, reference, found);
    found->is_fault |= fit.is_error || hands_on;
    if (fit.is_error)
        found->finding = arena_format(&found->pool, "%s", fit.finding);
    found->resolution = fmax(opts->tolerance, fit.resolution);
    triangle_fit_free(&fit);
}

void vertices_measure(const judge_opts *opts, judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    normal_field reference = field_of_reference(opts, &found->pool);
    found->on_mesh = facts->basis;
    if (!found->set.count) {
        measure_against(opts, reference, found);
        return;
    }
    if (surface_lacks_normals(facts)) {
        hold_to_triangles(opts, reference, found);
        return;
    }
    if (facts->triangles_because == BECAUSE_OF_STEPS &&
        !earns_slack(opts, &found->set, (const float(*)[3])facts->exact, reference.want))
        reference.slack = NULL;
    hold_to(opts, reference, found);
    if (found->is_fault && opts->by_user && !found->figures.invalid)
        look_for_allowance(opts, reference, found);
}
