/* Some edits have a free number, k. It is found in two steps: a coarse scan over many orders of magnitude, since the
 * error is far from convex in a frequency or a step, and then Gauss-Newton from the best of the scan.
 *
 * The fitted number is then written as an author would. It is rounded to the fewest digits that do about as well,
 * and it is also tried as a round multiple of each variable that is the same at every sample. So 0.0624871 may come
 * out as `0.06`, and as `2.0 * cell`. Last, it is tried as the product or the quotient of two such variables. The
 * search ranks those by their cost. */
#include "analysis/mend/fit_constant.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/thresholds/mend.h"

typedef struct {
    replay *replay;
    candidate_fix *fix;
    float *number;
    size_t count;
    float best_number;
    replay_result best;
} fitting;

static replay_result try_number(fitting *f, double number) {
    replay_result found;
    *f->number = (float)number;
    replay_try(f->replay, f->fix, f->count, &found);
    if (found.moved || !isfinite(*f->number))
        found.mean = INFINITY;
    if (found.mean < f->best.mean) {
        f->best = found;
        f->best_number = *f->number;
    }
    *f->number = f->best_number;
    return found;
}

/* Gauss-Newton on the normals themselves, with slopes from the last two numbers tried. */
static void refine(fitting *f) {
    /* The first slope is taken over 2% of the number, and a step under a millionth of it is lost in fp32. */
    double number = f->best_number, before = number + 0.02 * fabs(number) + (number == 0 ? 1e-3 : 0);
    replay_result now = f->best, last = try_number(f, before);
    int idle = 0;
    for (int step = 0;
         step < MOST_FITTING_STEPS && idle < MOST_IDLE_STEPS && fabs(number - before) > 1e-6 * fabs(number); step++) {
        double along = 0, squared = 0, least = f->best.mean;
        for (size_t i = 0; i < f->count; i++) {
            dvec3 rate = dvec3_scale(dvec3_sub(now.normals[i], last.normals[i]), 1 / (number - before));
            if (!dvec3_is_finite(rate))
                continue;
            along += dvec3_dot(rate, dvec3_sub(f->replay->test->test_samples[i].want, now.normals[i]));
            squared += dvec3_dot(rate, rate);
        }
        if (!(squared > 0))
            return;
        last = now;
        before = number;
        number += along / squared;
        if (number * before < 0) /* the scan has chosen the sign, and a divisor's steps overshoot */
            number = before / 3;
        now = try_number(f, number);
        if (f->best.mean > share_left_by_idle_step * least)
            idle++;
    }
}

/* A frequency has a narrow valley, which only the shader's own numbers are likely to hit. */
static void try_other_numbers(fitting *f, const parsed_shader *parsed, size_t near) {
    double tried[MOST_REUSED_NUMBERS];
    size_t count = 0;
    for (size_t k = 1; k < 2 * parsed->sites.count && count < MOST_REUSED_NUMBERS; k++) {
        size_t index = k % 2 ? near - (k + 1) / 2 : near + k / 2; /* nearest first; below 0 it wraps out of range */
        if (index >= parsed->sites.count || parsed->sites.items[index].node->kind != EXPRESSION_NUMBER)
            continue;
        double number = strtod(parsed->sites.items[index].node->word.start, NULL);
        bool fresh = true;
        for (size_t i = 0; i < count; i++)
            fresh &= tried[i] != number;
        if (fresh)
            try_number(f, tried[count++] = number);
    }
}

/* Multiples of `unit` from 0.01 to 100, of both signs. */
static void try_multiples(fitting *f, double unit) {
    static const double factors[] = {0.5, 2, 0.1, 10, -0.3, -3, 0.01, 100, -0.03, -30};
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        try_number(f, unit * factors[i]);
}

/* A number that the author wrote may be further off than a lost factor is, as the step of a difference often is. */
static void try_for_literal(fitting *f, const parsed_shader *parsed, const expression_node *literal) {
    static const double far_factors[] = {1e-3, 1e3, 1e4};
    const double written = strtod(literal->word.start, NULL), unit = written != 0 ? written : 1;
    try_number(f, written);
    try_multiples(f, unit);
    for (size_t i = 0; i < COUNT_OF(far_factors); i++)
        try_number(f, unit * far_factors[i]);
    try_other_numbers(f, parsed, (size_t)literal->site);
}

/* A huge factor can hide a wrong term by dwarfing it, as `50000.0 * normal` does a translation. That mends nothing, and
 * it shows in that a number twice as large does as well. */
static bool only_drowns_fault(const fitting *f) {
    fitting copy = *f;
    if (fabsf(f->best_number) <= largest_coefficient)
        return false;
    bool drowns = try_number(&copy, 2 * (double)f->best_number).mean < f->best.mean + f->replay->test->tolerance;
    *f->number = f->best_number;
    return drowns;
}

double fit_number(const instrumented *s, replay *r, candidate_fix *fix, size_t index) {
    edit *made = &fix->edits[index];
    fitting f = {r, fix, &made->number, SCREENING_SAMPLES, .best.mean = INFINITY};
    const expression_node *node = instrumented_site(s, made->site)->node;
    if (node->kind == EXPRESSION_NUMBER) {
        try_for_literal(&f, instrumented_shader(s, made->site), node);
    } else if (strstr(made->formula->glsl, "+ k")) {
        try_number(&f, 0);
    } else {
        try_number(&f, 1);
        try_multiples(&f, 1);
    }
    if (isfinite(f.best.mean))
        refine(&f);
    return only_drowns_fault(&f) ? INFINITY : f.best.mean;
}

void fit_refine_number(replay *r, candidate_fix *fix, size_t index) {
    fitting f = {r, fix, &fix->edits[index].number, TEST_SAMPLES, fix->edits[index].number, .best.mean = INFINITY};
    if (isfinite(try_number(&f, f.best_number).mean))
        refine(&f);
}

/* The best step is on the edge of rounding noise, and other GPUs round more coarsely than the one that is here. */
void fit_widen_step(const instrumented *s, replay *r, candidate_fix *fix) {
    edit *made = fix->edits;
    const edit_site *site = instrumented_site(s, made->site);
    const instrumented_stage *own = &s->stages[instrumented_stage_of(s, made->site)];
    if (strcmp(made->formula->glsl, "k") != 0 || own->factors[site->full_expression] == 0)
        return;
    const double written = strtod(site->node->word.start, NULL);
    for (float fitted = made->number; fitted > 0 && 2 * fitted < written; fitted = made->number) {
        replay_result found;
        made->number = 2 * fitted;
        replay_try(r, fix, TEST_SAMPLES, &found);
        if (found.wrong || found.mean > wide_step_share_of_tolerance * r->test->tolerance) {
            made->number = fitted;
            return;
        }
    }
}

static float rounded(double number, int digits) {
    char written[32];
    snprintf(written, sizeof written, "%.*e", digits - 1, number);
    return strtof(written, NULL);
}

/* The fewest digits of `number` that leave no more than `bound`, or 0. */
static int shorten(replay *r, candidate_fix *fix, size_t index, double number, int most, double bound) {
    for (int digits = 1; digits <= most; digits++) {
        replay_result found;
        fix->edits[index].number = rounded(number, digits);
        replay_try(r, fix, TEST_SAMPLES, &found);
        if (found.mean <= bound)
            return digits;
    }
    return 0;
}

static formula *with_number_as(formula_cache *formulas, const formula *of, const char *spelling) {
    text glsl = {0};
    for (const char *c = of->glsl; *c; c++)
        text_add_bytes(&glsl, *c == 'k' ? spelling : c, *c == 'k' ? strlen(spelling) : 1);
    formula *made = formula_cache_get(formulas, glsl.chars);
    free(glsl.chars);
    return made;
}

/* Its value, if that is the same at every sample; otherwise NaN. */
static double steady_value(const replay *r, const visit *at, const edit *made) {
    tape_value slots[SLOT_COUNT];
    replay_operands(r, at, made, slots);
    const word *lanes = replay_lanes(r, slots[SLOT_NAMED].scalars[0]);
    for (size_t i = 1; i < TEST_SAMPLES * r->lanes_each; i++)
        if (lanes[i].u != lanes[0].u)
            return NAN;
    return lanes[0].f;
}

static bool is_round_coefficient(double number) {
    return fabs(number) >= 1 / largest_coefficient && fabs(number) <= largest_coefficient &&
           fabs(rounded(number, MOST_COEFFICIENT_DIGITS) / number - 1) <= coefficient_mismatch;
}

/* Adds the edit with its number written as `k * w` or `k / w`, if a round k leaves no more than `bound`. */
static void write_through_variable(replay *r, const visit *at, candidate_fix fix, size_t index, named_operand variable,
                                   bool divides, double bound, edit_list *out) {
    edit *made = &fix.edits[index];
    made->named_operands[0] = variable;
    made->formula = with_number_as(r->formulas, made->formula, divides ? "(k / w)" : "(k * w)");
    const double value = steady_value(r, at, made);
    const double coefficient = divides ? made->number * value : made->number / value;
    if (fabs(value) == 1 || !is_round_coefficient(coefficient))
        return;
    const int digits = shorten(r, &fix, index, coefficient, MOST_COEFFICIENT_DIGITS, bound);
    if (!digits)
        return;
    const bool is_two_or_half = fabsf(made->number) == 2 || fabsf(made->number) == 0.5f;
    made->cost += (is_two_or_half ? cost_of_two_or_half : cost_of_other_coefficient) +
                  cost_per_coefficient_digit * (float)(digits - 1) + (divides ? cost_of_dividing : 0);
    made->cost += *variable.swizzle ? cost_of_swizzled_operand : 0;
    LIST_ADD(*out, *made);
}

/* Adds the edit with its number written as the product or the quotient of two variables, if it is that. `values` are
 * theirs. */
static void write_through_two(formula_cache *formulas, edit made, const named_operand pair[2], const double values[2],
                              edit_list *out) {
    const struct {
        const char *glsl;
        double value;
    } spellings[] = {{"(w * u)", values[0] * values[1]}, {"(-w * u)", -values[0] * values[1]},
                     {"(w / u)", values[0] / values[1]}, {"(-w / u)", -values[0] / values[1]},
                     {"(u / w)", values[1] / values[0]}, {"(-u / w)", -values[1] / values[0]}};
    memcpy(made.named_operands, pair, sizeof made.named_operands);
    made.cost += cost_of_two_variables;
    const formula *fitted = made.formula;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (!(fabs(spellings[i].value / made.number - 1) <= coefficient_mismatch))
            continue;
        made.formula = with_number_as(formulas, fitted, spellings[i].glsl);
        LIST_ADD(*out, made);
    }
}

static void write_through_pairs(replay *r, const visit *at, const edit *original, const named_operand *variables,
                                size_t count, edit_list *out) {
    named_operand steady[MOST_FACTORS];
    double values[MOST_FACTORS];
    size_t found = 0;
    edit reader = {.formula = formula_cache_get(r->formulas, "w")};
    for (size_t i = 0; i < count && found < MOST_FACTORS; i++) {
        reader.named_operands[0] = steady[found] = variables[i];
        values[found] = variables[i].is_scalar ? steady_value(r, at, &reader) : NAN;
        found += isnormal(values[found]) != 0;
    }
    for (size_t i = 0; i < found; i++)
        for (size_t k = i + 1; k < found; k++)
            write_through_two(r->formulas, *original, (named_operand[]){steady[k], steady[i]},
                              (double[]){values[k], values[i]}, out);
}

static double error_allowed_after_rounding(double fitted, double tolerance) {
    const double allowed = rounded_error_factor * fitted + rounded_share_of_tolerance * tolerance;
    return fmin(most_rounded_error_factor * fitted, allowed) + rounding_share_of_tolerance * tolerance;
}

void fit_write_number(replay *r, const visit *at, const candidate_fix *fix, size_t index, edit_list *out) {
    const edit *original = &fix->edits[index];
    replay_result found;
    replay_try(r, fix, TEST_SAMPLES, &found);
    const double bound = error_allowed_after_rounding(found.mean, r->test->tolerance);

    candidate_fix shortened = *fix;
    const int digits = shorten(r, &shortened, index, original->number, MOST_DIGITS, bound);
    shortened.edits[index].cost += cost_per_digit * (float)(digits ? digits - 1 : MOST_DIGITS);
    LIST_ADD(*out, shortened.edits[index]);
    if (found.wrong || !at || original->formula->uses[SLOT_NAMED])
        return;

    named_operand variables[MOST_NAMED_OPERANDS];
    const size_t count = catalogue_named_operands(r, at, variables);
    for (size_t i = 0; i < count; i++) {
        if (!variables[i].is_scalar)
            continue;
        write_through_variable(r, at, *fix, index, variables[i], false, bound, out);
        write_through_variable(r, at, *fix, index, variables[i], true, bound, out);
    }
    write_through_pairs(r, at, original, variables, count, out);
}
