/* Each input starts at a value that is typical of its name, such as 0.15 for an amplitude. A cost says how far the
 * surface is from one that is finite, bends enough to show a stale normal, and is smooth at the mesh's spacing.
 * Coordinate descent lowers it, by halving or doubling one parameter at a time; the shape's size is the last resort.
 *
 * Inputs that only the normal rests on are not tuned, since that could fit a wrong normal to the surface. They get one
 * of a few usual values. */
#include "input/infer/input_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/measure/pick.h"
#include "base/thresholds/roles.h"
#include "input/infer/names.h"
#include "input/infer/shapes.h"

enum { MOST_STEPS = 60000, FEWEST_RUNS = 16, MOST_RUNS = 240 }; /* of the tape, in tuning one set */

enum { USUAL_RESOLUTION = 512 }; /* that of the generated hills */

#define WORDS_DIRECTION "dir* axis wind heading up"
#define WORDS_COUNT "count num* octaves iter* layers steps waves"
#define WORDS_RESOLUTION "resolution res"

/* A step or a size that only the normal reads is right at the stated value alone. */
static bool may_leave_start(const shader_input *in) {
    bool is_zero = in->variable->kind == SCALAR_FLOAT;
    for (size_t i = 0; i < in->variable->count; i++)
        is_zero &= in->stated[i] == 0;
    return is_zero || in->feeds & RESULT_POSITION || name_has(in->variable->name, WORDS_TIME);
}

bool numbers_are_chosen(const shader_input *in, int set) {
    return !in->is_bound && in->role == BUILTIN_NONE && !input_is_matrix(in) && !input_is_sampler(in) &&
           (in->origin == VALUE_CHOSEN || (in->origin == VALUE_STARTING && set > 0 && may_leave_start(in)));
}

/* So that the command line repeats it exactly. */
static double shortened(double number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.3g", number);
    return strtod(digits, NULL);
}

/* From 0.75 to 1.25, and different for each argument. */
static double scatter(size_t index, int set) {
    return 0.75 + 0.5 * fmod(GOLDEN_SECTION * (double)index + 0.37 * set + 0.29, 1);
}

static bool is_unit(const shader_input *in) {
    const shader_variable *v = in->variable;
    return v->rows > 1 &&
           (name_has(v->name, WORDS_DIRECTION) || (v->rows == 4 && name_has(v->name, "quat* rot* orient*")));
}

static double unit_component(size_t rows, size_t component, size_t which) {
    static const double units[3][4][4] = {
        {{0.8, 0.6}, {-0.28, 0.96}, {0.6, -0.8}, {0.936, 0.352}},
        {{0.48, 0.64, 0.6}, {0.8, 0.48, -0.36}, {-0.6, 0.48, 0.64}, {0.36, 0.8, 0.48}},
        {{0.2, 0.4, 0.4, 0.8}, {0.4, -0.2, 0.4, 0.8}, {0.1, 0.7, 0.1, 0.7}, {-0.4, 0.4, 0.2, 0.8}}};
    return units[rows - 2][which % 4][component];
}

/* `power` is how the quantity goes with length. */
static double typical(const char *name, size_t rows, size_t component, int set) {
    static const double clocks[LARGE_SET + 1] = {1.3, 1.3, 13, 83, 1.3}; /* a bend may start late */
    const struct {
        const char *words;
        double value;
        int power;
    } kinds[] = {{"freq* k density tiling repeat", 2.2, -1},
                 {"wavelength* length* len lambda period", 2.8, 1},
                 {"speed* vel*", 0.9, 0},
                 {WORDS_TIME, clocks[set], 0},
                 {"amp* height* strength elev* displace* depth", 0.15, 1},
                 {"steep* chop* q persist* gain", 0.35, 0},
                 {"lacunarity", 1.8, 0},
                 {"lo low min start inner near", 0.25, 1},
                 {"radius size width hi high max end outer far", 1.7, 1},
                 {WORDS_RESOLUTION, USUAL_RESOLUTION, 0}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (name_has(name, kinds[i].words))
            return kinds[i].value * (set == LARGE_SET ? pow(LARGE_SET_SCALE, kinds[i].power) : 1);
    if (rows == 4 && name_has(name, "wave*")) /* most often a direction, a steepness and a wavelength */
        return component == 2 ? 0.2 : component == 3 ? 2.8 : 0.7;
    return 0.7;
}

/* Differences are taken over one texel or cell, and with two or three of those to a side no right normal would pass. */
static bool counts_texels(const char *name) {
    return name_has(name, WORDS_RESOLUTION) ||
           (name_has(name, "size width height dim*") && name_has(name, "grid tex* map heightmap image terrain"));
}

static double starting_number(const shader_input *in, size_t index, size_t i, int set) {
    const shader_variable *v = in->variable;
    const size_t component = i % v->rows;
    if (input_is_attribute(in) && name_has(v->name, "weight*"))
        return component == 0;
    if (input_is_attribute(in) && (v->kind != SCALAR_FLOAT || name_has(v->name, "ind* id ids idx joint* bone*")))
        return 0;
    if (v->kind == SCALAR_BOOL && in->origin == VALUE_STARTING)
        return (in->stated[i] != 0) != set % 2;
    if (v->kind == SCALAR_BOOL)
        return !name_has(v->name, WORDS_FLIP) && (in->feeds & RESULT_POSITION ? set % 2 == 0 : set % 2);
    if (name_has(v->name, WORDS_COUNT) && !name_has(v->name, "freq* amp* speed* elev* height* frame* mul* scale*") &&
        v->rows == 1 && !v->elements)
        return (int[]){2, 3, 1, 3}[set % 4];
    if (v->kind != SCALAR_FLOAT && counts_texels(v->name))
        return USUAL_RESOLUTION;
    if (v->kind != SCALAR_FLOAT)
        return name_has(v->name, WORDS_FLIP " ind* id idx") ? 0 : (int[]){2, 1, 3, 0}[set % 4];
    if (is_unit(in))
        return unit_component(v->rows, component, index + i / v->rows + (size_t)set);
    if (input_is_attribute(in) && component == 3)
        return 1;
    return shortened(typical(v->name, v->rows, component, set) * scatter(3 * index + i, set));
}

void numbers_start(open_shader *shader, int set) {
    EACH_INPUT (in, shader)
        for (size_t i = 0; i < in->variable->count && (set != LARGE_SET || in->variable->kind == SCALAR_FLOAT); i++)
            if (numbers_are_chosen(in, set))
                in->numbers[i] = starting_number(in, (size_t)(in - shader->inputs.items), i, set);
            else if (in->origin == VALUE_STARTING)
                in->numbers[i] = in->stated[i];
}

static double excess(double value, double limit) { return value > limit ? pow(log(value / limit), 2) : 0; }

/* Too little bend weighs most, since it is what could let a wrong normal pass. */
static double cost_of(surface_estimate found) {
    return 1000 * (1 - found.finite) + 8 * excess(LEAST_TUNED_BEND, fmax(found.bend, 1e-4)) +
           excess(found.bend, MOST_TUNED_BEND) + excess(found.roughness, MOST_TUNED_ROUGHNESS) +
           4 * pow(fmax(0, LEAST_TUNED_PINCH - found.pinch), 2);
}

/* Something to tune: one component of an input, in all its elements, and in the inputs of the same name in an array of
 * structs. With no input, the shape's size. */
typedef struct {
    shader_input *input;
    size_t component;
} parameter;

typedef struct {
    open_shader *shader;
    shape_spec *shape;
    int set, runs_left;
    double cost;
} tuning;

static bool is_same_member(const shader_input *a, const shader_input *b) {
    const char *first = strstr(a->variable->name, "]."), *second = strstr(b->variable->name, "].");
    return a == b || (first && second && !strcmp(first, second) && a->variable->rows == b->variable->rows);
}

/* Factors are powers of two, so that scaling back restores every number exactly. */
static void scale_parameter(tuning *t, parameter k, double factor) {
    if (!k.input)
        *t->shape = shapes_resized(t->shape, shapes_size(t->shape) * factor);
    EACH_INPUT (in, t->shader)
        for (size_t i = k.component;
             k.input && is_same_member(in, k.input) && numbers_are_chosen(in, t->set) && i < in->variable->count;
             i += in->variable->rows)
            in->numbers[i] *= factor;
}

static double cost_if_scaled(tuning *t, parameter k, double factor) {
    t->runs_left--;
    scale_parameter(t, k, factor);
    const double cost = cost_of(estimate_surface(t->shader, t->shape));
    scale_parameter(t, k, 1 / factor);
    return cost;
}

/* The best single step is taken, and then again for as long as it helps, so that values that need not change keep
 * theirs. */
static void descend(tuning *t, const parameter *parameters, size_t count) {
    for (double step = 2; t->cost > GOOD_ENOUGH_COST && t->runs_left > 0 && step <= 16;) {
        parameter best = {0};
        double best_factor = 1, best_cost = t->cost - GOOD_ENOUGH_COST;
        for (size_t i = 0; i < 2 * count && t->runs_left > 0; i++) {
            const double factor = i % 2 ? step : 1 / step, cost = cost_if_scaled(t, parameters[i / 2], factor);
            if (cost < best_cost) {
                best = parameters[i / 2];
                best_factor = factor;
                best_cost = cost;
            }
        }
        step = best_factor == 1 ? step * 8 : 2; /* a long step gets off a level stretch */
        for (int turns = 0; best_factor != 1 && best_cost <= t->cost - GOOD_ENOUGH_COST && turns < 8; turns++) {
            scale_parameter(t, best, best_factor);
            t->cost = best_cost;
            best_cost = cost_if_scaled(t, best, best_factor);
        }
    }
}

/* A clock may count milliseconds, and then nothing has bent yet at the usual times. */
static void advance_clocks(tuning *t) {
    EACH_INPUT (in, t->shader) {
        if (!numbers_are_chosen(in, t->set) || !(in->feeds & RESULT_POSITION) || in->variable->count > 1 ||
            !name_has(in->variable->name, WORDS_TIME))
            continue;
        t->runs_left = FEWEST_RUNS;
        descend(t, &(parameter){in, 0}, 1);
        in->numbers[0] = shortened(in->numbers[0]);
    }
}

static bool is_worth_tuning(const open_shader *shader, const shader_input *in, int set) {
    EACH_INPUT (earlier, shader)
        if (earlier < in && numbers_are_chosen(earlier, set) && is_same_member(earlier, in))
            return false;
    const bool is_whole = in->numbers[0] == floor(in->numbers[0]); /* a count, an index or a weight */
    const bool is_clock = name_has(in->variable->name, WORDS_TIME " speed* vel*");
    return numbers_are_chosen(in, set) && in->feeds & RESULT_POSITION && !is_whole && !is_unit(in) && !is_clock;
}

bool numbers_tune(open_shader *shader, int set, shape_spec *base, bool may_resize) {
    const size_t affordable = MOST_STEPS / (shader->position_only->plan->steps.count + 1);
    const int runs = affordable < FEWEST_RUNS ? FEWEST_RUNS : affordable > MOST_RUNS ? MOST_RUNS : (int)affordable;
    tuning t = {shader, base, set, runs, cost_of(estimate_surface(shader, base))};
    LIST(parameter) parameters = {0};
    EACH_INPUT (in, shader)
        for (size_t component = 0; is_worth_tuning(shader, in, set) && component < in->variable->rows; component++)
            LIST_ADD(parameters, (parameter){in, component});
    descend(&t, parameters.items, parameters.count);
    const bool is_default = base->kind == SHAPE_PLANE && base->facing == FACING_Z && shapes_size(base) == DEFAULT_SIZE;
    if (may_resize && t.cost > RESIZING_COST && !(is_default && estimate_surface(shader, base).bend > VISIBLE_BEND)) {
        t.runs_left = FEWEST_RUNS;
        descend(&t, &(parameter){0}, 1);
        t.runs_left = runs / 2;
        descend(&t, parameters.items, parameters.count);
    }
    if (!(estimate_surface(shader, base).bend > VISIBLE_BEND))
        advance_clocks(&t);
    for (size_t k = 0; k < parameters.count; k++)
        EACH_INPUT (in, shader)
            for (size_t i = 0; is_same_member(in, parameters.items[k].input) && numbers_are_chosen(in, set) &&
                               i < in->variable->count;
                 i++)
                in->numbers[i] = shortened(in->numbers[i]);
    free(parameters.items);
    const surface_estimate found = estimate_surface(shader, base);
    return found.finite > LEAST_FINITE_SHARE && found.bend > VISIBLE_BEND && found.roughness < MOST_FIT_ROUGHNESS &&
           found.pinch > 0;
}

static double error_at_value(open_shader *shader, shader_input *in, double value, const shape_spec *base,
                             size_t output) {
    for (size_t i = 0; i < in->variable->count; i++)
        in->numbers[i] = value;
    return estimate_error(shader, base, output);
}

/* Differences over no distance have no direction, which tells their step, or what divides it, from any other factor. */
static bool is_step(open_shader *shader, shader_input *in, const shape_spec *base, size_t output) {
    error_at_value(shader, in, 0, base, output);
    return !(dvec3_length(open_shader_output(shader, output, 0)) > 0) ||
           !dvec3_is_finite(open_shader_output(shader, output, 0));
}

/* No value is fitted: a step gets a usual one, and a factor the one that changes nothing, or the shape's size. */
static bool choose_for_normal(open_shader *shader, shader_input *in, const shape_spec *base, size_t output,
                              double tolerance) {
    const double size = shapes_size(base), steps[] = {size / 1024, 1.0 / 512, 512}, factors[] = {1, size, 1.0 / 512};
    const bool step = is_step(shader, in, base, output), reads_image = shader->tape->samplers.count;
    const double *values = step ? steps : factors;
    double best = values[0], least = INFINITY;
    for (size_t i = 0; i < (step || reads_image ? 3 : 2) && least > tolerance / 2; i++) {
        const double angle = error_at_value(shader, in, values[i], base, output);
        if (angle < least && (!i || angle < tolerance || angle < least / 2)) {
            best = values[i];
            least = angle;
        }
    }
    error_at_value(shader, in, best, base, output);
    return step;
}

const shader_input *numbers_choose_for_normal(open_shader *shader, int set, const shape_spec *base, size_t output,
                                              double tolerance) {
    const shader_input *decisive = NULL;
    for (int round = 0; round < 2; round++) { /* one may spoil the choice of another, until it is chosen too */
        EACH_INPUT (in, shader) {
            const shader_variable *v = in->variable;
            const bool is_lit_only = (in->feeds & (RESULT_OUTPUT(output) | RESULT_POSITION)) == RESULT_OUTPUT(output);
            if (input_is_sampler(in) && input_is_unassigned(in) && open_shader_reads_other_channels(shader, in, output))
                decisive = in;
            if (!is_lit_only || !numbers_are_chosen(in, set) || in->origin != VALUE_CHOSEN || v->kind != SCALAR_FLOAT ||
                name_has(v->name, WORDS_TIME))
                continue;
            if (input_is_attribute(in) || is_unit(in) || !choose_for_normal(shader, in, base, output, tolerance))
                decisive = in;
        }
    }
    return decisive;
}
