#include "shader/tape/differences.h"

#include <stdlib.h>

/* A bit for each kind. A sine and a cosine count as one. */
static int family_of(tape_op op) {
    switch (op) {
    case OP_SIN:
    case OP_COS:
    case OP_TAN: return 1;
    case OP_EXP:
    case OP_EXP2:
    case OP_SINH:
    case OP_COSH:
    case OP_TANH: return 2;
    case OP_FLOOR:
    case OP_ROUND: return 4;
    case OP_ATAN:
    case OP_ATAN2:
    case OP_ASIN:
    case OP_ACOS: return 8;
    default: return 0;
    }
}

bool op_shapes_surface(tape_op op) { return family_of(op) != 0; }

/* How many different points those operations are evaluated at. */
static size_t count_arguments(const tape *t, const ref outputs[3]) {
    bool *live = tape_find_live(t, outputs, 3);
    uint8_t *families = NEW(uint8_t, t->nodes.count);
    size_t count = 0;
    for (ref r = 0; r < t->nodes.count; r++) {
        ref argument = tape_at(t, r)->operands[0];
        int family = live[r] && tape_at(t, argument)->smooth ? family_of(tape_at(t, r)->op) : 0;
        count += family & ~families[argument] ? 1 : 0;
        families[argument] |= (uint8_t)family;
    }
    free(live);
    free(families);
    return count;
}

/* A derivative needs the position's own arguments again; a difference needs them at two points or more. */
bool tape_may_take_differences(const tape *t, const ref position[3], const ref normal[3]) {
    const size_t by_position = count_arguments(t, position);
    return !by_position || 2 * count_arguments(t, normal) > 3 * by_position;
}
