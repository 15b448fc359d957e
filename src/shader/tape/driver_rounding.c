/* No one tolerance suits all shaders. A product of matrices is the same on every driver to six digits, while
 * fract(sin(x) * 43758.5) shares no digit, and floor(x / 3.0) may jump. So each operation is given a random error of
 * the size that GL allows for it, and the spread of the results shows how much of them is the driver's choice. An
 * operation whose result is exact, such as 4.0 * a bone's number, gets none. */
#include "shader/tape/driver_rounding.h"

#include <math.h>
#include <stdlib.h>

#include "base/thresholds/replay.h"

static void evaluate_node(const tape *t, ref r, word *values, size_t lanes) {
    const ref *from = tape_at(t, r)->operands;
    const word *const operands[3] = {values + from[0] * lanes, values + from[1] * lanes, values + from[2] * lanes};
    tape_evaluate_node(t, r, values + r * lanes, operands, lanes);
}

void tape_evaluate_lanes(const tape *t, const bool *live, word *values, size_t lanes) {
    for (ref r = 0; r < t->nodes.count; r++)
        if (live[r])
            evaluate_node(t, r, values, lanes);
}

static int significand_bits(float_precision precision) { return precision == PRECISION_HALF ? 11 : 24; }

static double rounding_error(double exact, float_precision precision) {
    int exponent;
    const double significand = ldexp(frexp(exact, &exponent), significand_bits(precision));
    return significand == floor(significand) ? 0 : ldexp(1, exponent - significand_bits(precision));
}

/* A driver may multiply by the reciprocal, which only a power of two has exactly. GL allows 2.5 roundings. */
static double division_error(double quotient, double divisor, float_precision precision) {
    int exponent;
    if (fabs(frexp(divisor, &exponent)) == 0.5)
        return rounding_error(quotient, precision);
    return 2.5 * ldexp(fabs(quotient), 1 - significand_bits(precision));
}

/* Drivers filter and decode bytes in fixed point, and may filter any other texel as a half. */
static double texel_error(const tape_sampler *sampler, double texel, float_precision precision) {
    const image *picture = sampler->value.image;
    if (picture && picture->type == IMAGE_U8 && (!sampler->value.nearest || sampler->value.srgb))
        return 1.0 / 255;
    return rounding_error(texel, sampler->value.nearest ? precision : PRECISION_HALF);
}

static double allowed_error(const tape *t, const tape_node *node, const double operands[2], double result,
                            float_precision precision) {
    const double a = operands[0], b = operands[1], unit = ldexp(1, 1 - significand_bits(precision));
    switch (node->op) {
    case OP_INPUT: return rounding_error(result, precision);
    case OP_ADD: return rounding_error(a + b, precision);
    case OP_SUB: return rounding_error(a - b, precision);
    case OP_MUL: return rounding_error(a * b, precision);
    case OP_DIV: return division_error(result, b, precision);
    case OP_SQRT:
    case OP_RSQRT: return (3 * unit + (precision == PRECISION_RELAXED ? FUNCTION_ERROR : 0)) * fabs(result);
    case OP_SIN:
    case OP_COS: return FUNCTION_ERROR + 2 * unit * fabs(a); /* the angle is first divided by a whole turn */
    case OP_TEXEL: return texel_error(&t->samplers.items[node->detail / 4], result, precision);
    case OP_NEG: return 0;
    default: return node->op >= OP_TAN && node->op <= OP_POW ? (FUNCTION_ERROR + unit) * fmax(fabs(result), 1) : 0;
    }
}

/* For each node that is a lookup's coordinate, how far from it the sampler may look. To free(). */
static float *placement_errors(const tape *t) {
    float *errors = NEW(float, t->nodes.count);
    for (const tape_lookup *each = t->lookups.items; each < t->lookups.items + t->lookups.count; each++) {
        for (size_t axis = 0; axis < 2 && !each->is_fetch; axis++) {
            const word size = {.u = tape_at(t, t->samplers.items[each->coarsest].size[axis])->detail};
            errors[each->uv[axis]] = (float)fmax(TEXEL_PLACEMENT_ERROR / size.f, UV_PLACEMENT_ERROR);
        }
    }
    return errors;
}

void tape_evaluate_with_errors(const tape *t, const bool *live, word *values, size_t lanes, float_precision precision) {
    unsigned short seed[3] = {1, 2, 3};
    float *placement = placement_errors(t);
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        if (!live[r])
            continue;
        evaluate_node(t, r, values, lanes);
        for (size_t lane = 0; node->type == TYPE_FLOAT && node->op != OP_CONSTANT && lane < lanes; lane++) {
            float *result = &values[r * lanes + lane].f;
            const double operands[] = {values[node->operands[0] * lanes + lane].f,
                                       values[node->operands[1] * lanes + lane].f};
            const double most = placement[r] + allowed_error(t, node, operands, *result, precision);
            if (most > 0 && isfinite(*result))
                *result = (float)(*result + most * (2 * erand48(seed) - 1));
        }
    }
    free(placement);
}
