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

/* Whether two nodes are components of one normalize(), or of one vector * matrix. */
static bool are_of_one_vector(const tape *t, const tape_node *a, const tape_node *b) {
    if (a->op == OP_MUL && b->op == OP_MUL)
        return a->operands[1] == b->operands[1] && tape_is(t, a->operands[1], OP_RSQRT);
    return a->op == OP_DOT && b->op == OP_DOT && t->dots.items[a->detail].of_matrix &&
           !memcmp(t->dots.items[a->detail].a, t->dots.items[b->detail].a, sizeof(ref[3]));
}

/* The z of the vector whose x and y those are, or 0. */
static ref find_z(const tape *t, ref x, ref y) {
    for (size_t i = 0; i + 2 < t->row_products.count; i++)
        if (t->row_products.items[i].out == x && t->row_products.items[i + 1].out == y)
            return t->row_products.items[i + 2].out;
    for (ref z = y + 1; x < y && z < t->nodes.count && are_of_one_vector(t, tape_at(t, x), tape_at(t, y)); z++)
        if (are_of_one_vector(t, tape_at(t, x), tape_at(t, z)))
            return z;
    return 0;
}

static void add_matcap_normals(shader_vectors *found, const pipeline *p) {
    const tape *t = p->fragment.tape;
    for (const tape_lookup *at = t->lookups.items; at < t->lookups.items + t->lookups.count; at++) {
        const ref x = before_packing(t, at->uv[0]), y = before_packing(t, at->uv[1]), z = find_z(t, x, y);
        if (!z)
            continue;
        const size_t index = vectors_add(found, p, true, (const ref[]){x, y, z});
        found->list.items[index].is_stored = true;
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
    add_matcap_normals(found, p);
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
