#include "shader/tape/evaluate_node.h"

#include <assert.h>
#include <math.h>

/* The inner loop's fixed length lets it be vectorised with no remainder. */
#define EACH_LANE                                                                                                      \
    for (size_t block = 0; block < count; block += NODE_LANE_BLOCK)                                                    \
        for (size_t k = 0, i = block; k < NODE_LANE_BLOCK; k++, i++)

#define COMPUTE_SMOOTH(id, glsl, operands, formula, ...)                                                               \
    case OP_##id:                                                                                                      \
        EACH_LANE {                                                                                                    \
            double a = x[i].f, b = y[i].f;                                                                             \
            out[i].f = (float)(formula);                                                                               \
            (void)b;                                                                                                   \
        }                                                                                                              \
        break;

#define COMPUTE_STEPPED(id, glsl, operands, type, member, formula)                                                     \
    case OP_##id:                                                                                                      \
        EACH_LANE {                                                                                                    \
            word a = x[i], b = y[i];                                                                                   \
            out[i].member = (formula);                                                                                 \
            (void)b;                                                                                                   \
        }                                                                                                              \
        break;

void tape_evaluate_node(const tape *t, ref r, word *restrict out, const word *const operands[3], size_t count) {
    assert(count % NODE_LANE_BLOCK == 0);
    const tape_node *node = tape_at(t, r);
    const word *x = operands[0], *y = operands[1], *z = operands[2];
    uint32_t detail = node->detail;
    switch ((tape_op)node->op) {
        SMOOTH_OPS(COMPUTE_SMOOTH)
        STEPPED_OPS(COMPUTE_STEPPED) // NOLINT(bugprone-branch-clone): some differ only in their type
    case OP_CONSTANT: EACH_LANE out[i].u = detail; break;
    case OP_UNKNOWN: EACH_LANE out[i].f = NAN; break;
    case OP_SCREEN_DERIVATIVE: EACH_LANE out[i].f = x[i | detail].f - x[i & ~(size_t)detail].f; break;
    case OP_SELECT: EACH_LANE out[i] = x[i].u ? y[i] : z[i]; break;
    case OP_DOT:
    case OP_WATCH: EACH_LANE out[i] = x[i]; break;
    case OP_TEXEL: EACH_LANE out[i] = tape_texel(t, detail, x[i].f, y[i].f, z[i].f); break;
    case OP_INPUT:
    case OP_COUNT: break;
    }
}
