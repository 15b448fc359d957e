#include "input/infer/untried_values.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/perturbed_numbers.h"
#include "base/thresholds/roles.h"
#include "input/infer/input_values.h"
#include "input/infer/shapes.h"
#include "shader/tape/differences.h"

enum { PERTURBATIONS = 3, MOST_CONDITIONS = 256, MOST_CONSTANTS_TRIED = 64 };

/* By which a size or a value grows, to reach what happens only far away or high up. */
static const double growth_factors[] = {4, 16, 64};

/* A file is run as instance 0, which a shader that spreads its instances out may leave as it is. */
static void doubt_later_instance(inference_state *state) {
    EACH_INPUT (in, &state->shader) {
        if (strcmp(in->variable->name, "gl_InstanceID") != 0 || !(in->feeds & RESULT_POSITION))
            continue;
        in->numbers[0] = 1;
        const bool is_known = state->shape_is_given || state->shape_is_stated;
        const shape_spec base = is_known ? state->shape : shapes_choose(&state->shader);
        const double angle = estimate_error(&state->shader, &base, state->normal);
        in->numbers[0] = 0;
        if (angle > PLAIN_FAULT * state->tolerance)
            state->out->doubt_of_pass =
                arena_format(&state->out->pool,
                             "The normal is right for the first instance, and about %.0f° off for the second. Make it "
                             "follow what the instance's number does to the position.",
                             angle);
    }
}

static bool is_comparison(tape_op op) {
    return op == OP_LESS || op == OP_AT_MOST || op == OP_EQUAL || op == OP_SAME || op == OP_INT_LESS ||
           op == OP_UINT_LESS;
}

/* The constant that a node compares a scalar input with, or NaN. */
static double constant_compared(const tape *t, ref r, const shader_input *in) {
    const tape_node *node = tape_at(t, r);
    for (size_t side = 0; is_comparison(node->op) && side < 2; side++) {
        const tape_node *own = tape_at(t, node->operands[side]), *other = tape_at(t, node->operands[!side]);
        const word constant = {.u = other->detail};
        if (own->op == OP_INPUT && own->detail == in->first && other->op == OP_CONSTANT)
            return other->type == TYPE_FLOAT ? (double)constant.f : (double)constant.i;
    }
    return NAN;
}

/* As in `on > 0.5`. It takes no fractions. */
static bool is_switch(const tape *t, const shader_input *in) {
    for (ref r = 0; in->stated[0] == 1 && r < t->nodes.count; r++)
        if (constant_compared(t, r, in) == 0.5)
            return true;
    return false;
}

static double worst_at_other_values(inference_state *state, shader_input *in) {
    const uniform stated = {.name = in->variable->name, .numbers = in->stated, .count = in->variable->count};
    double worst = 0;
    for (size_t i = 0; i < PERTURBATIONS; i++) {
        perturb_numbers(&stated, i, true, in->numbers);
        worst = fmax(worst, estimate_error(&state->shader, &state->shape, state->normal));
    }
    memcpy(in->numbers, in->stated, stated.count * sizeof *in->numbers);
    return worst;
}

/* A normal may have a uniform's value written out, or lack a factor that is 1, so long as nothing changes that value.
 */
static void doubt_stated_values(inference_state *state, double angle) {
    arena *pool = &state->out->pool;
    EACH_INPUT (in, &state->shader) {
        const shader_variable *v = in->variable;
        if (in->origin != VALUE_STATED || !(in->feeds & RESULT_POSITION) || v->kind != SCALAR_FLOAT ||
            input_is_matrix(in) || is_switch(state->shader.tape, in))
            continue;
        const double other = worst_at_other_values(state, in);
        if (!(other > fmax(state->tolerance, LEAST_ERROR_GROWTH * angle)))
            continue;
        const char *setter =
            in->may_be_set ? "the program"
            : state->given->alone
                ? NULL
                : neighbours_find_other_script(state->shader.beside, state->spec->shader.vertex.path, v->name, pool);
        if (setter)
            state->out->doubt_of_pass = arena_format(
                pool,
                "The normal is right at the stated value of `%s`, and about %.0f° off at others, which %s may give it. "
                "Make the normal follow it, or if it never changes, give its value with `-u`.",
                v->name, other, setter);
    }
}

/* The comparisons under the position, and the outcomes that the guesses give them. */
typedef struct {
    inference_state *state;
    ref nodes[MOST_CONDITIONS];
    bool is_seen[MOST_CONDITIONS][2];
    size_t count;
    evaluator *outcomes;
} conditions;

static bool outcome_of(const conditions *all, size_t index, int lane) {
    return evaluator_output(all->outcomes, index)->fp32[lane].u;
}

/* How the normal fares at the points where a condition has an outcome that the guesses never gave it. */
typedef struct {
    int reached, wrong, wrong_elsewhere;
    double angle; /* the mean at the wrong ones */
} branch_estimate;

static branch_estimate estimate_branches(const conditions *all, const shape_spec *base) {
    inference_state *state = all->state;
    base_point points[LANES];
    double angles[LANES];
    estimate_points(base, points);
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

static void doubt_branch(inference_state *state, branch_estimate found, const char *where, const char *flag) {
    state->out->doubt_of_pass =
        arena_format(&state->out->pool,
                     "The normal is right as guessed, and about %.0f° off where the position takes another branch, as "
                     "it does %s. Make the normal follow that, or give yours with `%s`.",
                     found.angle, where, flag);
}

static void try_value(const conditions *all, shader_input *in, double value, bool has_grown) {
    const double guessed = in->numbers[0];
    in->numbers[0] = value;
    const branch_estimate found = estimate_branches(all, &all->state->shape);
    in->numbers[0] = guessed;
    if (is_wrong_in_branch(found, has_grown))
        doubt_branch(all->state, found, arena_format(&all->state->out->pool, "at `%s` = %g", in->variable->name, value),
                     "-u");
}

static bool is_guessed_number(const shader_input *in) {
    return numbers_are_chosen(in, 1) && in->feeds & RESULT_POSITION && !input_is_attribute(in) &&
           in->variable->count == 1;
}

/* As in `mode == 4`, `mode > 3` or `mode > 3.5`. */
static void try_compared_constants(const conditions *all, shader_input *in) {
    const tape *t = all->state->shader.tape;
    for (size_t i = 0, tried = 0; i < all->count && tried < MOST_CONSTANTS_TRIED; i++) {
        const double value = constant_compared(t, all->nodes[i], in);
        if (!(value >= 1))
            continue;
        const bool is_equality = tape_is(t, all->nodes[i], OP_EQUAL) || tape_is(t, all->nodes[i], OP_SAME);
        try_value(all, in, is_equality ? value : floor(value) + 1, false);
        tried++;
    }
}

static void try_growing(const conditions *all, double factor) {
    inference_state *state = all->state;
    EACH_INPUT (in, &state->shader)
        if (is_guessed_number(in) && in->variable->kind == SCALAR_FLOAT && !state->out->doubt_of_pass)
            try_value(all, in, factor * in->numbers[0], true);
    if (state->shape_is_given || state->shape_is_stated || state->out->doubt_of_pass)
        return;
    const double size = factor * shapes_size(&state->shape);
    const shape_spec larger = shapes_resized(&state->shape, size);
    const branch_estimate found = estimate_branches(all, &larger);
    if (is_wrong_in_branch(found, true))
        doubt_branch(state, found, arena_format(&state->out->pool, "on a shape of size %g", size), "--shape");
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

static void doubt_untaken_branches(inference_state *state) {
    const tape *t = state->shader.tape;
    conditions all = {.state = state};
    const ref *normal = state->shader.outputs[state->normal].refs;
    bool *live = tape_find_live(t, state->shader.position, 4), *is_shared = tape_find_live(t, normal, 3);
    /* Differences follow a branch that they share with the position, though their step may not suit it. */
    const bool takes_differences = tape_may_take_differences(t, state->shader.position, normal);
    for (size_t r = t->nodes.count; r-- && all.count < MOST_CONDITIONS;)
        if (live[r] && is_comparison(t->nodes.items[r].op) && !(takes_differences && is_shared[r]))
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

void untried_values_doubt(inference_state *state, double angle) {
    doubt_later_instance(state);
    doubt_stated_values(state, angle);
    doubt_untaken_branches(state);
}
