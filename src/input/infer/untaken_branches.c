#include "input/infer/untaken_branches.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"
#include "input/infer/input_values.h"
#include "input/infer/shapes.h"
#include "shader/tape/differences.h"

enum { MOST_CONDITIONS = 256, MOST_CONSTANTS_TRIED = 64 };

/* By which a size or a value grows, to reach what happens only far away or high up. */
static const double growth_factors[] = {4, 16, 64};

/* The comparisons under the position, and the outcomes that the guesses give them. */
typedef struct {
    inference_state *state;
    ref nodes[MOST_CONDITIONS];
    bool is_seen[MOST_CONDITIONS][2];
    size_t count;
    evaluator *outcomes;
    bool can_estimate; /* the normal's error */
} conditions;

static bool outcome_of(const conditions *all, size_t index, int lane) {
    return evaluator_output(all->outcomes, index)->fp32[lane].u;
}

/* Returns whether any has the same outcome all over the guessed surface. */
static bool note_outcomes(conditions *all) {
    base_point points[LANES];
    estimate_points(&all->state->shape, points);
    open_shader_run(&all->state->shader, all->outcomes, points);
    bool any = false;
    for (size_t i = 0; i < all->count; i++) {
        for (int lane = 0; lane < LANES; lane++)
            all->is_seen[i][outcome_of(all, i, lane)] = true;
        any |= !all->is_seen[i][false] || !all->is_seen[i][true];
    }
    return any;
}

/* How the normal fares at the points where a condition has an outcome that the guesses never gave it. */
typedef struct {
    int reached, wrong, wrong_elsewhere;
    double angle; /* the mean at the wrong ones */
} branch_estimate;

static branch_estimate estimate_branches(const conditions *all, const shape_spec *base) {
    inference_state *state = all->state;
    base_point points[LANES];
    double angles[LANES] = {0};
    estimate_points(base, points);
    if (all->can_estimate)
        estimate_errors(&state->shader, points, state->normal, 1, angles);
    open_shader_run(&state->shader, all->outcomes, points);
    branch_estimate found = {0};
    for (int lane = 0; lane < LANES; lane++) {
        bool is_new = false;
        for (size_t i = 0; i < all->count; i++)
            is_new |= !all->is_seen[i][outcome_of(all, i, lane)];
        const bool is_wrong = is_new && angles[lane] > PLAIN_FAULT * state->tolerance && angles[lane] < 180;
        found.reached += is_new;
        found.wrong += is_wrong;
        found.wrong_elsewhere += !is_new && angles[lane] > state->tolerance;
        found.angle += is_wrong ? angles[lane] : 0;
    }
    found.angle /= found.wrong;
    return found;
}

/* Large values spoil a right approximation everywhere, so the normal must stay right where the code is as before. */
static bool is_wrong_in_branch(branch_estimate found, bool has_grown) {
    return 2 * found.wrong > found.reached && found.wrong >= LEAST_POINTS_IN_BRANCH &&
           (!has_grown || (!found.wrong_elsewhere && LANES - found.reached >= LEAST_POINTS_IN_BRANCH));
}

/* Its outcomes then count as seen, so that one branch gets one candidate. */
static void add_candidate(conditions *all, const shape_spec *base) {
    inference_state *state = all->state;
    const shape_spec guessed = state->shape;
    state->shape = *base;
    state_add_doubting_candidate(state);
    note_outcomes(all);
    state->shape = guessed;
}

/* At the shader's present values. `where` says what they are, and `flag` how to give others. */
static void try_on(conditions *all, const shape_spec *base, bool has_grown, const char *where, const char *flag) {
    inference *out = all->state->out;
    const branch_estimate found = estimate_branches(all, base);
    if (!all->can_estimate && found.reached >= LEAST_POINTS_IN_BRANCH)
        add_candidate(all, base);
    else if (is_wrong_in_branch(found, has_grown))
        out->doubt_of_pass = arena_format(
            &out->pool,
            "The normal is right as guessed, and about %.0f° off where the position takes another branch, as "
            "it does %s. Make the normal follow that, or give yours with `%s`.",
            found.angle, where, flag);
}

static void try_value(conditions *all, shader_input *in, double value, bool has_grown) {
    const double guessed = in->numbers[0];
    in->numbers[0] = value;
    const shape_spec base = has_grown ? all->state->shape : state_shape_for_values(all->state);
    try_on(all, &base, has_grown, arena_format(&all->state->out->pool, "at `%s` = %g", in->variable->name, value),
           "-u");
    in->numbers[0] = guessed;
}

static bool is_guessed_number(const shader_input *in) {
    return numbers_are_chosen(in, 1) && in->feeds & RESULT_POSITION && !input_is_attribute(in) &&
           in->variable->count == 1;
}

/* As in `mode == 4`, `mode > 3` or `mode > 3.5`. */
static void try_compared_constants(conditions *all, shader_input *in) {
    const tape *t = all->state->shader.tape;
    for (size_t i = 0, tried = 0; i < all->count && tried < MOST_CONSTANTS_TRIED; i++) {
        const double value = input_compared_constant(t, all->nodes[i], in);
        const bool is_equality = tape_is(t, all->nodes[i], OP_EQUAL) || tape_is(t, all->nodes[i], OP_SAME);
        if (isnan(value) || (!is_equality && value < 0.5))
            continue;
        try_value(all, in, is_equality ? value : floor(value) + 1, false);
        tried++;
    }
}

static void try_growing(conditions *all, double factor) {
    inference_state *state = all->state;
    EACH_INPUT (in, &state->shader)
        if (is_guessed_number(in) && in->variable->kind == SCALAR_FLOAT && !state->out->doubt_of_pass)
            try_value(all, in, factor * in->numbers[0], true);
    if (state->shape_is_given || state->shape_is_stated || state->out->doubt_of_pass)
        return;
    const double size = factor * shapes_size(&state->shape);
    const shape_spec larger = shapes_resized(&state->shape, size);
    try_on(all, &larger, true, arena_format(&state->out->pool, "on a shape of size %g", size), "--shape");
}

/* `normal` is NULL if its error cannot be estimated. */
static void try_untaken_branches(inference_state *state, const ref *normal) {
    const tape *t = state->shader.tape;
    conditions all = {.state = state, .can_estimate = normal};
    bool *live = tape_find_live(t, state->shader.position, 4), *is_shared = tape_find_live(t, normal, normal ? 3 : 0);
    /* Differences follow a branch that they share with the position, though their step may not suit it. */
    const bool takes_differences = normal && tape_may_take_differences(t, state->shader.position, normal);
    for (size_t r = t->nodes.count; r-- && all.count < MOST_CONDITIONS;)
        if (live[r] && tape_is_comparison(t, (ref)r) && !(takes_differences && is_shared[r]))
            all.nodes[all.count++] = (ref)r;
    free(live);
    free(is_shared);
    if (!all.count)
        return;
    plan *steps = plan_create(t, all.nodes, all.count);
    all.outcomes = evaluator_create(steps);
    if (note_outcomes(&all)) {
        EACH_INPUT (in, &state->shader)
            if (is_guessed_number(in))
                try_compared_constants(&all, in);
        for (size_t i = 0; i < COUNT_OF(growth_factors); i++)
            try_growing(&all, growth_factors[i]);
    }
    evaluator_destroy(all.outcomes);
    plan_destroy(steps);
}

void untaken_branches_doubt(inference_state *state) {
    try_untaken_branches(state, state->shader.outputs[state->normal].refs);
}

void untaken_branches_add_candidates(inference_state *state) { try_untaken_branches(state, NULL); }
