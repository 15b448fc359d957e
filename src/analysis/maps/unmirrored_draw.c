/* Each matrix that mirrors is negated. That commutes with any other, so a normal matrix still goes with its model's. */
#include "analysis/maps/unmirrored_draw.h"

#include <string.h>

static bool mirrors(const uniform *value, const char *projection) {
    return value->numbers && (value->count == 9 || value->count == 16) &&
           !(projection && !strcmp(value->name, projection)) && dmat3_determinant(matrix_linear_part(value, false)) < 0;
}

gpu_draw unmirrored_draw_create(const roles *found) {
    const gpu_draw *d = found->pipeline.draw;
    gpu_draw made = *d;
    made.values = (uniforms){0};
    made.clockwise = !d->clockwise;
    uniforms_add_all(&made.values, &d->values);
    for (const uniform *value = d->values.list.items; value < d->values.list.items + d->values.list.count; value++) {
        if (!mirrors(value, found->chain.names[0]))
            continue;
        const size_t side = value->count == 9 ? 3 : 4;
        double numbers[16];
        for (size_t i = 0; i < value->count; i++)
            numbers[i] = i / side < 3 && i % side < 3 ? -value->numbers[i] : value->numbers[i];
        uniforms_add_numbers(&made.values, value->name, numbers, value->count);
    }
    return made;
}
