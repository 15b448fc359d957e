#include "analysis/judge/uniforms_at_rest.h"

#include <stdlib.h>

/* Any value that is not special. The elements of an array share it, since they are often weights that add up. */
#define AWAY_FROM_REST 0.37

static bool is_at_rest(const draw *d, const uniform *value) {
    const shader_variable *declared = module_find(d->vertex->module, STORAGE_UNIFORM, value->name);
    if (!declared || !declared->first_use || declared->kind != SCALAR_FLOAT || declared->columns != 1 ||
        !value->numbers)
        return false;
    for (size_t i = 0; i < value->count; i++)
        if (value->numbers[i] != 0)
            return false;
    return true;
}

at_rest_group at_rest_all(const draw *d, arena *pool) {
    at_rest_group all = {.names = ARENA_NEW(pool, const char *, d->values.list.count)};
    for (size_t i = 0; i < d->values.list.count; i++)
        if (is_at_rest(d, &d->values.list.items[i]))
            all.names[all.count++] = d->values.list.items[i].name;
    return all;
}

draw at_rest_move(const draw *d, at_rest_group group) {
    draw moved = *d;
    moved.values = (uniforms){0};
    uniforms_add_all(&moved.values, &d->values);
    for (size_t i = 0; i < group.count; i++) {
        const shader_variable *declared = module_find(d->vertex->module, STORAGE_UNIFORM, group.names[i]);
        size_t count = declared->count, elements = declared->elements ? declared->elements : 1;
        double value = AWAY_FROM_REST * (1 + (double)i / (double)group.count); /* so that no two cancel */
        double *numbers = NEW(double, count);
        for (size_t k = 0; k < count; k++)
            numbers[k] = value / (double)elements;
        uniforms_add_numbers(&moved.values, group.names[i], numbers, count);
        free(numbers);
    }
    return moved;
}

static bool group_bends(const draw *d, at_rest_group group, bend_test *bends, const void *context) {
    draw moved = at_rest_move(d, group);
    bool bent = bends(context, &moved);
    uniforms_free(&moved.values);
    return bent;
}

static at_rest_group without(at_rest_group group, size_t dropped, arena *pool) {
    at_rest_group rest = {.names = ARENA_NEW(pool, const char *, group.count)};
    for (size_t i = 0; i < group.count; i++)
        if (i != dropped)
            rest.names[rest.count++] = group.names[i];
    return rest;
}

at_rest_groups at_rest_find_bending(const draw *d, bend_test *bends, const void *context, arena *pool) {
    const at_rest_group all = at_rest_all(d, pool);
    at_rest_group others = {.names = ARENA_NEW(pool, const char *, all.count)};
    at_rest_groups found = {0};
    for (size_t i = 0; i < all.count; i++) {
        const at_rest_group alone = {&all.names[i], 1};
        if (group_bends(d, alone, bends, context))
            LIST_ADD(found, alone);
        else
            others.names[others.count++] = all.names[i];
    }
    if (others.count < 2 || !group_bends(d, others, bends, context))
        return found;
    for (size_t i = others.count; i-- > 0 && others.count > 2;) {
        const at_rest_group fewer = without(others, i, pool);
        if (group_bends(d, fewer, bends, context))
            others = fewer;
    }
    LIST_ADD(found, others);
    return found;
}

const char *at_rest_describe(at_rest_group group, arena *pool) {
    const char *names = "";
    for (size_t i = 0; i < group.count; i++)
        names = arena_format(pool, "%s%s`%s`", names, i ? " and " : "", group.names[i]);
    return arena_format(pool, "%s %s 0", names, group.count > 1 ? "are" : "is");
}
