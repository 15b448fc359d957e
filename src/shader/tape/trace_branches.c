/* Splitting a path at a branch, and joining two where they meet. Guards form a tree, with one node for each branch
 * taken. Two paths are told apart by the conditions below their common ancestor, and when they are the two sides of
 * one branch the joined path gets that ancestor back, so conditions do not pile up. */
#include <stdlib.h>
#include <string.h>

#include "shader/tape/tracer.h"

static uint32_t depth_of(const guard *g) { return g ? g->depth : 0; }

static const guard *narrowed(tracer *tr, const guard *parent, ref condition, bool negated) {
    guard *made = ARENA_NEW(&tr->pool, guard, 1);
    *made = (guard){parent, condition, negated, depth_of(parent) + 1};
    return made;
}

/* Returns the path on which `condition` holds; `from` becomes the one on which it does not. */
path path_fork(tracer *tr, path *from, ref condition) {
    size_t size = tr->module->memory_size;
    path taken = {narrowed(tr, from->guard, condition, false),
                  memcpy(NEW(ref, size), from->memory, size * sizeof(ref))};
    from->guard = narrowed(tr, from->guard, condition, true);
    tr->work += size / 2;
    return taken;
}

/* Whether `below` holds, given that `above` does. */
ref guard_condition(tracer *tr, const guard *below, const guard *above) {
    ref all = tape_bool(tr->tape, true);
    for (; below && below != above; below = below->parent, tr->work++) {
        ref one = below->negated ? tape_unary(tr->tape, OP_NOT, below->condition) : below->condition;
        all = tape_binary(tr->tape, OP_AND, one, all);
    }
    return all;
}

static const guard *common_ancestor(const guard *a, const guard *b) {
    while (a && b && a != b) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a == b ? a : NULL;
}

/* Consumes both. */
path path_join(tracer *tr, path earlier, path later) {
    const guard *common = common_ancestor(earlier.guard, later.guard), *a = earlier.guard, *b = later.guard;
    ref first = guard_condition(tr, a, common);
    for (size_t i = 0; i < tr->module->memory_size; i++)
        if (earlier.memory[i] != later.memory[i])
            later.memory[i] = tape_select(tr->tape, first, earlier.memory[i], later.memory[i]);
    free(earlier.memory);
    bool two_sides_of_one_branch =
        a && b && a->parent == b->parent && a->condition == b->condition && a->negated != b->negated;
    later.guard =
        two_sides_of_one_branch
            ? common
            : narrowed(tr, common, tape_binary(tr->tape, OP_OR, first, guard_condition(tr, b, common)), false);
    return later;
}
