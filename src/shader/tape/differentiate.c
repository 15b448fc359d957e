/* Forward-mode differentiation that appends to the tape. It walks the live nodes in order, and gives each the sum,
 * over its operands, of its slope along that operand (from ops.h) times the operand's derivative. For y = sin(a * x)
 * and a seed of 1 for x, it appends cos(a * x) * a. The tape is relaxed meanwhile, so terms with a zero factor
 * vanish. */
#include "shader/tape/differentiate.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static float constant_or_nan(const tape *t, ref r) {
    return tape_is(t, r, OP_CONSTANT) ? (word){.u = tape_at(t, r)->detail}.f : NAN;
}

/* pow() of a negative base is undefined, but drivers do raise it to small whole powers, so its slope must follow. */
static ref power(tape *t, ref base, ref exponent) {
    float known = constant_or_nan(t, exponent);
    if (known == 2 || known == 3)
        return tape_mul(t, tape_mul(t, base, base), known == 3 ? base : tape_float(t, 1));
    return tape_binary(t, OP_POW, known > 0 ? base : tape_sum(t, base, tape_float(t, 1e-12)), exponent);
}

#define D_IS(number) tape_float(t, number)
#define D_ADD(x, y) tape_sum(t, x, y)
#define D_SUB(x, y) tape_sub(t, x, y)
#define D_MUL(x, y) tape_mul(t, x, y)
#define D_DIV(x, y) tape_div(t, x, y)
#define D_NEG(x) tape_unary(t, OP_NEG, x)
#define D_POW(x, y) power(t, x, y)
#define D_CALL(id, function, x) tape_unary(t, OP_##id, x)
#define D_POSITIVE(x, least) tape_sum(t, x, tape_float(t, least))

#define FLAT_CASE(id, ...) case OP_##id:
#define SLOPE_CASE(id, glsl, operands, value, along_a, along_b, steep)                                                 \
    case OP_##id: slope = k ? (along_b) : (along_a); break;

/* The slope of the node `r` along its operand `k`. */
static ref slope_of(tape *t, ref r, int k) {
    const tape_node node = *tape_at(t, r);
    ref a = node.operands[0], b = node.operands[1], slope = 0;
#pragma GCC diagnostic error "-Wswitch" /* an operation without a rule must not compile */
    switch ((tape_op)node.op) {
        SMOOTH_OPS(SLOPE_CASE) // NOLINT(bugprone-branch-clone): some rules are alike
        STEPPED_OPS(FLAT_CASE)
    case OP_SELECT: /* see chain() */
    case OP_CONSTANT:
    case OP_INPUT:
    case OP_UNKNOWN:
    case OP_SCREEN_DERIVATIVE:
    case OP_TEXEL:
    case OP_COUNT: break;
    case OP_DOT:
    case OP_WATCH: slope = tape_float(t, 1);
    }
    return slope;
}

typedef struct {
    ref derivative;
    bool unbounded; /* it grows exponentially, so it may overflow at an ordinary input */
} node_derivative;

static bool passes_growth(tape_op op, int k) {
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_NEG || op == OP_SELECT || op == OP_DOT ||
           op == OP_WATCH || (op == OP_DIV && k == 0);
}

static ref times(tape *t, ref slope, ref rate) {
    const tape_node node = *tape_at(t, slope);
    if (node.op == OP_DIV && constant_or_nan(t, node.operands[0]) == 1)
        return tape_div(t, rate, node.operands[1]);
    return tape_mul(t, slope, rate);
}

static node_derivative chain(tape *t, ref r, const node_derivative *known) {
    const tape_node node = *tape_at(t, r);
    const ref *in = node.operands;
    node_derivative made = {.unbounded =
                                node.op == OP_EXP || node.op == OP_EXP2 || node.op == OP_SINH || node.op == OP_COSH};
    for (int k = 0; k < op_table[node.op].operands; k++) {
        node_derivative inner = known[in[k]];
        made.unbounded |= inner.unbounded && passes_growth(node.op, k);
        if (!inner.derivative || node.op == OP_SELECT)
            continue;
        ref slope = slope_of(t, r, k), term = times(t, slope, inner.derivative);
        if (inner.unbounded && !passes_growth(node.op, k)) /* a saturated sigmoid is flat, not 0 x infinity */
            term = tape_select(t, tape_binary(t, OP_EQUAL, slope, 0), 0, term);
        made.derivative = tape_sum(t, made.derivative, term);
    }
    if (node.op == OP_SELECT) /* not a sum, since the side that is not taken may be NaN */
        made.derivative = tape_select(t, in[0], known[in[1]].derivative, known[in[2]].derivative);
    if (t->along && !node.along)
        tape_label(t, made.derivative,
                   &(tape_node){.label = node.label, .component = node.component, .along = t->along});
    return made;
}

void tape_differentiate(tape *t, const ref *seeds, const ref *outputs, size_t count, ref *derivatives) {
    assert(seeds || !t->inputs.count);
    size_t length = t->nodes.count;
    bool *live = tape_find_live(t, outputs, count), was_relaxed = t->relaxed;
    node_derivative *known = NEW(node_derivative, length);
    uint32_t line = t->line;
    t->relaxed = true;
    for (ref r = 0; r < length; r++) {
        t->line = tape_at(t, r)->line;
        if (live[r] && tape_is(t, r, OP_INPUT))
            known[r].derivative = seeds[tape_at(t, r)->detail];
        else if (live[r] && tape_at(t, r)->smooth)
            known[r] = chain(t, r, known);
    }
    t->relaxed = was_relaxed;
    t->line = line;
    for (size_t i = 0; i < count; i++)
        derivatives[i] = known[outputs[i]].derivative;
    free(known);
    free(live);
}
