#include "tape/differentiate.h"

#include <math.h>
#include <stdlib.h>

static ref scaled(tape *t, ref x, double factor) { return tape_mul(t, x, tape_float(t, factor)); }

/* Keeps a slope finite where it would be infinite, so that a flat argument still gives zero rather than NaN. */
static ref off_zero(tape *t, ref x) { return tape_sum(t, x, tape_float(t, 1e-30)); }

static ref power_slope(tape *t, ref base, ref exponent) {
    float power = tape_is(t, exponent, OP_CONSTANT) ? (word){.u = tape_at(t, exponent)->detail}.f : 0;
    if (power == 3) /* pow() of a negative base is undefined, but drivers do square and cube it */
        return scaled(t, tape_mul(t, base, base), 3);
    ref lowered = tape_sub(t, exponent, tape_float(t, 1));
    return tape_mul(t, exponent, tape_binary(t, OP_POW, power > 1 ? base : off_zero(t, base), lowered));
}

/* The slope of the one-operand node `r`, whose operand is `a`. */
static ref slope_of(tape *t, tape_op op, ref a, ref r) {
    ref one = tape_float(t, 1);
    switch (op) {
    case OP_NEG: return tape_float(t, -1);
    case OP_SQRT: return tape_div(t, tape_float(t, 0.5), off_zero(t, r));
    case OP_RSQRT: return scaled(t, tape_div(t, r, a), -0.5);
    case OP_SIN: return tape_unary(t, OP_COS, a);
    case OP_COS: return tape_unary(t, OP_NEG, tape_unary(t, OP_SIN, a));
    case OP_TAN: return tape_sum(t, one, tape_mul(t, r, r));
    case OP_ASIN: return tape_unary(t, OP_RSQRT, off_zero(t, tape_sub(t, one, tape_mul(t, a, a))));
    case OP_ACOS: return tape_unary(t, OP_NEG, slope_of(t, OP_ASIN, a, r));
    case OP_ATAN: return tape_div(t, one, tape_sum(t, one, tape_mul(t, a, a)));
    case OP_SINH: return tape_unary(t, OP_COSH, a);
    case OP_COSH: return tape_unary(t, OP_SINH, a);
    case OP_TANH: return tape_sub(t, one, tape_mul(t, r, r));
    case OP_EXP: return r;
    case OP_EXP2: return scaled(t, r, M_LN2);
    case OP_LOG: return tape_div(t, one, a);
    case OP_LOG2: return tape_div(t, tape_float(t, M_LOG2E), a);
    default: return one;
    }
}

static ref derivative_of(tape *t, ref r, const ref *known) {
    const tape_node node = *tape_at(t, r);
    ref a = node.operands[0], b = node.operands[1], da = known[a], db = known[b];
    if (!da && !db && !known[node.operands[2]])
        return 0;
    switch (node.op) {
    case OP_SELECT: return tape_select(t, a, db, known[node.operands[2]]);
    case OP_ADD:
    case OP_SUB: return tape_binary(t, node.op, da, db);
    case OP_MUL: {
        ref first = tape_mul(t, da, b);
        return tape_sum(t, first, tape_mul(t, a, db));
    }
    case OP_DIV: return tape_div(t, tape_sub(t, da, tape_mul(t, r, db)), b);
    case OP_ATAN2: {
        ref ahead = tape_mul(t, b, da), turn = tape_sub(t, ahead, tape_mul(t, a, db));
        return tape_div(t, turn, off_zero(t, tape_dot(t, (ref[]){a, b}, (ref[]){a, b}, 2)));
    }
    case OP_POW: {
        ref by_base = tape_mul(t, power_slope(t, a, b), da);
        return tape_sum(t, by_base, tape_mul(t, tape_mul(t, r, tape_unary(t, OP_LOG, off_zero(t, a))), db));
    }
    default: return tape_mul(t, slope_of(t, node.op, a, r), da);
    }
}

void tape_differentiate(tape *t, const ref *seeds, const ref *outputs, size_t count, ref *derivatives) {
    size_t length = t->nodes.count;
    bool *live = tape_find_live(t, outputs, count), was_relaxed = t->relaxed;
    ref *known = NEW(ref, length);
    t->relaxed = true;
    for (ref r = 0; r < length; r++) {
        if (live[r] && tape_is(t, r, OP_INPUT))
            known[r] = seeds[tape_at(t, r)->detail];
        else if (live[r] && tape_at(t, r)->smooth)
            known[r] = derivative_of(t, r, known);
    }
    t->relaxed = was_relaxed;
    for (size_t i = 0; i < count; i++)
        derivatives[i] = known[outputs[i]];
    free(known);
    free(live);
}
