#include "input/infer/untried_values.h"

#include <string.h>

#include "analysis/mend/perturbed_numbers.h"
#include "base/thresholds/roles.h"
#include "input/infer/surface_estimate.h"
#include "input/infer/untaken_branches.h"

enum { PERTURBATIONS = 3 };

/* A file is run as instance 0, which a shader that spreads its instances out may leave as it is. */
static void doubt_later_instance(inference_state *state) {
    EACH_INPUT (in, &state->shader) {
        if (strcmp(in->variable->name, "gl_InstanceID") != 0 || !(in->feeds & RESULT_POSITION))
            continue;
        in->numbers[0] = 1;
        const shape_spec base = state_shape_for_values(state);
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

/* As in `on > 0.5`. It takes no fractions. */
static bool is_switch(const tape *t, const shader_input *in) {
    for (ref r = 0; in->stated[0] == 1 && r < t->nodes.count; r++)
        if (input_compared_constant(t, r, in) == 0.5)
            return true;
    return false;
}

static bool is_stated_amount(const inference_state *state, const shader_input *in) {
    return in->origin == VALUE_STATED && in->feeds & RESULT_POSITION && in->variable->kind == SCALAR_FLOAT &&
           !input_is_matrix(in) && !is_switch(state->shader.tape, in);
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

/* Who may give a stated uniform another value, or NULL. */
static const char *find_setter(inference_state *state, const shader_input *in) {
    if (in->may_be_set)
        return "the program";
    return state->given->alone ? NULL
                               : neighbours_find_other_script(state->shader.beside, state->spec->shader.vertex.path,
                                                              in->variable->name, &state->out->pool);
}

/* A normal may have a uniform's value written out, or lack a factor of 1, so long as nothing changes that value. */
static void doubt_stated_values(inference_state *state, double angle) {
    arena *pool = &state->out->pool;
    EACH_INPUT (in, &state->shader) {
        const shader_variable *v = in->variable;
        if (!is_stated_amount(state, in))
            continue;
        const double other = worst_at_other_values(state, in);
        if (!(other > fmax(state->tolerance, LEAST_ERROR_GROWTH * angle)))
            continue;
        const char *setter = find_setter(state, in);
        if (setter)
            state->out->doubt_of_pass = arena_format(
                pool,
                "The normal is right at the stated value of `%s`, and about %.0f° off at others, which %s may give it. "
                "Make the normal follow it, or if it never changes, give its value with `-u`.",
                v->name, other, setter);
    }
}

void untried_values_doubt(inference_state *state, double angle) {
    doubt_later_instance(state);
    doubt_stated_values(state, angle);
    untaken_branches_doubt(state);
}

static void add_other_stated_value(inference_state *state, shader_input *in) {
    const uniform stated = {.name = in->variable->name, .numbers = in->stated, .count = in->variable->count};
    perturb_numbers(&stated, 0, true, in->numbers);
    in->origin = VALUE_CHOSEN; /* so that it gets a flag */
    state_add_doubting_candidate(state);
    in->origin = VALUE_STATED;
    memcpy(in->numbers, in->stated, stated.count * sizeof *in->numbers);
}

void untried_values_add_candidates(inference_state *state) {
    EACH_INPUT (in, &state->shader)
        if (is_stated_amount(state, in) && find_setter(state, in))
            add_other_stated_value(state, in);
    untaken_branches_add_candidates(state);
}
