/* Substitution copies the live nodes in order, each with its operands' copies. They go through tape_add, so whatever
 * the replacements make constant is folded: with the identity for a matrix, a product with it disappears. */
#include <stdlib.h>

#include "shader/tape/tape.h"

void tape_substitute(tape *t, const ref *replacements, ref *outputs, size_t count) {
    size_t length = t->nodes.count;
    bool *live = tape_find_live(t, outputs, count), was_relaxed = t->relaxed;
    ref *now = NEW(ref, length);
    t->relaxed = true;
    for (ref r = 0; r < length; r++) {
        const tape_node node = *tape_at(t, r);
        ref a = now[node.operands[0]], b = now[node.operands[1]], c = now[node.operands[2]];
        t->line = node.line;
        if (!live[r] || !op_table[node.op].operands)
            now[r] = node.op == OP_INPUT ? replacements[node.detail] : r;
        else if (node.op == OP_DOT || node.op == OP_WATCH)
            now[r] = a;
        else if (node.op == OP_TEXEL && t->lookup_placeholders)
            now[r] =
                node.type == TYPE_FLOAT ? tape_unary(t, OP_SIN, tape_sum(t, a, tape_sum(t, b, b))) : tape_int(t, 1);
        else
            now[r] = tape_add(t, node.op, a, b, c, node.detail);
        tape_label(t, now[r], &node);
    }
    for (size_t i = 0; i < count; i++)
        outputs[i] = now[outputs[i]];
    t->relaxed = was_relaxed;
    free(now);
    free(live);
}
