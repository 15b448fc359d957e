#include "draw/roles/shown_vectors.h"

#include <string.h>

/* The x of x * a + b or of (x + b) * a, for any constants. */
static ref before_packing(const tape *t, ref r) {
    for (int steps = 0; steps < 2; steps++) {
        const tape_node *node = tape_at(t, r);
        if (node->op != OP_ADD && node->op != OP_MUL && node->op != OP_DIV)
            break;
        if (tape_is(t, node->operands[1], OP_CONSTANT))
            r = node->operands[0];
        else if (tape_is(t, node->operands[0], OP_CONSTANT))
            r = node->operands[1];
    }
    return r;
}

static void add_stored(shader_vectors *found, const pipeline *p) {
    const module *m = p->fragment.module;
    const tape *t = p->fragment.tape;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        for (size_t k = 0; v->storage == STORAGE_OUTPUT && v->rows >= 3 && k < v->count; k += v->rows) {
            const ref *colour = p->fragment.memory + v->offset + k;
            const ref refs[3] = {before_packing(t, colour[0]), before_packing(t, colour[1]),
                                 before_packing(t, colour[2])};
            if (refs[0] == refs[1] || tape_is(t, refs[0], OP_CONSTANT))
                continue;
            const size_t index = vectors_add(found, p, true, refs);
            found->list.items[index].is_stored = true;
        }
    }
}

static void add_matrix_products(shader_vectors *found, const pipeline *p) {
    const tape *t = p->vertex.tape;
    for (size_t i = 0; i + 2 < t->row_products.count; i++) {
        const tape_row_product *rows = &t->row_products.items[i];
        const ref refs[3] = {rows[0].out, rows[1].out, rows[2].out};
        const bool is_first = !i || memcmp(rows[-1].vector, rows->vector, sizeof rows->vector) != 0;
        if (is_first && !memcmp(rows[2].vector, rows->vector, sizeof rows->vector) &&
            found->lights_in_vertex[refs[0]] + found->lights_in_vertex[refs[1]] + found->lights_in_vertex[refs[2]])
            vectors_add(found, p, false, refs);
    }
}

void shown_vectors_add(shader_vectors *found, const pipeline *p) {
    add_stored(found, p);
    add_matrix_products(found, p);
}

bool shown_vectors_are_turned(const pipeline *p, dependencies inputs) {
    const tape *t = p->vertex.tape;
    for (size_t i = 0; inputs && i < t->row_products.count; i++) {
        const tape_row_product *product = &t->row_products.items[i];
        if (probe_dependencies(&p->vertex, product->vector, 3) == inputs &&
            !!product->row[0] + !!product->row[1] + !!product->row[2] > 1)
            return true;
    }
    return false;
}
