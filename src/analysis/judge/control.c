/* The control of a rule that has slack.
 *
 * Slack forgives each normal by itself, and on a rough or coarse mesh it is wide enough for stale normals, or for
 * slopes that are half as steep again. But the errors of right normals go now one way and now the other, and those of
 * wrong ones add up. So two sums are taken over the whole draw:
 *
 * - The *gain* is how far the shader turns the normals, as a share of how far it turns the surface. Stale normals
 *   have a gain of 0. Both turns are first averaged over a few cells, since every stencil agrees on the broad slopes
 *   however it treats the fine ones.
 * - The *lean* is the mean of the errors, each taken as a turn about an axis. Normals that are all turned have one. */
#include <stdlib.h>

#include "analysis/judge/private.h"

typedef float vec3_array[3];

/* The unit `to` less the unit `from` at each vertex, averaged with its neighbours'. To free(). */
static vec3_array *broad_turns(const judge_opts *opts, const bool *is_known, strided_floats from, strided_floats to) {
    const size_t count = draw_vertex_count(opts->draw);
    vec3_array *turns = memory_new(count, sizeof *turns);
    for (size_t i = 0; i < count; i++) {
        const dvec3 turn = dvec3_sub(dvec3_normalize(strided_vector(to, i)), strided_vector(from, i));
        if (is_known[i] && dvec3_is_finite(turn))
            dvec3_store(turns[i], turn);
    }
    fans_average(opts->draw->base->mesh, surface_fans(opts->surface)->welds, GAIN_PASSES, turns);
    return turns;
}

static bool has_wrong_gain(const judge_opts *opts, const normal_field *field, const vec4_array *got) {
    arena pool = {0};
    bool *is_known = ARENA_NEW(&pool, bool, draw_vertex_count(opts->draw));
    for (size_t i = 0; i < draw_vertex_count(opts->draw); i++)
        is_known[i] = !excluded_of(opts, field)[i] && stats_is_valid(got[i]) && stats_is_valid(field->want[i]);
    const strided_floats want = {*field->want, 3};
    const strided_floats at_rest = {*(field->at_rest ? field->at_rest : field_of_stale_normals(opts, &pool)), 3};
    vec3_array *errors = broad_turns(opts, is_known, want, (strided_floats){*got, 4});
    vec3_array *wanted = broad_turns(opts, is_known, at_rest, want);
    double together = 0, squares = 0, fourths = 0;
    for (size_t i = 0; i < draw_vertex_count(opts->draw); i++) {
        const double square = dvec3_dot(dvec3_load(wanted[i]), dvec3_load(wanted[i]));
        together += dvec3_dot(dvec3_load(errors[i]), dvec3_load(wanted[i]));
        squares += square;
        fourths += square * square;
    }
    free(errors);
    free(wanted);
    arena_free(&pool);
    /* The size of the turn where there is one, so that a small bump on a large plane counts at its own size. */
    const double turn = DEGREES_PER_RADIAN * sqrt(fourths / squares), miss = fabs(together / squares);
    const bool is_fitted = surface_facts_of(opts->surface)->basis == BASIS_HYBRID;
    return miss > (is_fitted ? MOST_FITTED_GAIN_ERROR : MOST_GAIN_ERROR) && fmin(miss, 1) * turn > opts->tolerance;
}

/* Borders are left out, since their fans are one-sided. */
static bool has_lean(const judge_opts *opts, const normal_field *field, const vec4_array *got) {
    const fan_normal *drawn = surface_fans(opts->surface)->at;
    const uint8_t *excluded = excluded_of(opts, field);
    dvec3 sum = {0};
    double squares = 0, count = 0, fitted_turns = 0;
    const surface_facts *facts = surface_facts_of(opts->surface);
    for (size_t i = 0; i < draw_vertex_count(opts->draw); i++) {
        const dvec3 lean = dvec3_cross(dvec3_load(field->want[i]), dvec3_normalize(dvec3_load(got[i])));
        if (drawn[i].border || excluded[i] || !dvec3_is_finite(lean))
            continue;
        sum = dvec3_add(sum, lean);
        squares += dvec3_dot(lean, lean);
        count++;
        if (facts->basis == BASIS_HYBRID) /* morph normals may all fall short of the turn */
            fitted_turns += fmax(0, dvec3_angle(dvec3_load(facts->want[i]), dvec3_load(facts->exact[i])));
    }
    const double by_chance = LEAN_STANDARD_ERRORS * sqrt(squares);
    const double allowed = (opts->tolerance + LEAN_SLACK_DEGREES) * count + BLENDING_SLACK * fitted_turns;
    return DEGREES_PER_RADIAN * (dvec3_length(sum) - by_chance) > allowed;
}

bool control_finds_bias(const judge_opts *opts, const normal_field *field, const vec4_array *got) {
    return has_wrong_gain(opts, field, got) || has_lean(opts, field, got);
}

double control_resolution(const judge_opts *opts, const float *slack) {
    const double of_stored = surface_facts_of(opts->surface)->stored.resolution;
    return fmax(of_stored, opts->tolerance + (slack ? stats_percentile(slack, draw_vertex_count(opts->draw), 95) : 0));
}
