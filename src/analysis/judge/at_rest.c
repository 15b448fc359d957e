#include "analysis/judge/at_rest.h"

#include <stdlib.h>

/* Any value that is not special. The elements of an array share it, since they are often weights that add up. */
#define AWAY_FROM_REST 0.37

bool at_rest_includes(const draw *d, const uniform *value) {
    const shader_variable *declared = module_find(d->vertex->module, STORAGE_UNIFORM, value->name);
    if (!declared || !declared->first_use || declared->kind != SCALAR_FLOAT || declared->columns != 1 ||
        !value->numbers)
        return false;
    for (size_t i = 0; i < value->count; i++)
        if (value->numbers[i] != 0)
            return false;
    return true;
}

draw at_rest_move(const draw *d, const uniform *value) {
    draw moved = *d;
    moved.values = (uniforms){0};
    uniforms_add_all(&moved.values, &d->values);
    for (size_t i = 0; i < d->values.list.count; i++) {
        const uniform *each = &d->values.list.items[i];
        if (value ? each != value : !at_rest_includes(d, each))
            continue;
        const shader_variable *declared = module_find(d->vertex->module, STORAGE_UNIFORM, each->name);
        size_t count = declared->count, elements = declared->elements ? declared->elements : 1;
        double *numbers = NEW(double, count);
        for (size_t k = 0; k < count; k++)
            numbers[k] = AWAY_FROM_REST / (double)elements;
        uniforms_add_numbers(&moved.values, each->name, numbers, count);
        free(numbers);
    }
    return moved;
}
