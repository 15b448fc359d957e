/* `grid`: differences between neighbouring vertices, as terrain code computes them on the CPU. */
#include "analysis/method/private.h"

typedef struct {
    const method_input *in;
    working_space space;
} grid;

static dvec3 resting(const grid *g, size_t vertex) {
    return affine_apply(g->space.from_object, dvec3_load(g->in->draw->base->mesh->vertices[vertex].position));
}

static dvec3 displacement(const grid *g, size_t vertex) {
    return dvec3_sub(affine_apply(g->space.from_output, dvec3_load(g->in->positions[vertex])), resting(g, vertex));
}

/* The next vertex less the previous one, on a line of `length` vertices `stride` apart where this one is at `place`. */
static dvec3 difference(const grid *g, size_t vertex, size_t place, size_t length, size_t stride, bool flipped) {
    size_t previous = place ? vertex - stride : vertex, next = place + 1 < length ? vertex + stride : vertex;
    dvec3 span = dvec3_sub(resting(g, next), resting(g, previous));
    if (g->in->spec->wrap_edges && (previous == vertex || next == vertex)) {
        span = dvec3_scale(span, 2);
        previous = place ? previous : vertex + (length - 1) * stride;
        next = place + 1 < length ? next : vertex - (length - 1) * stride;
    }
    return dvec3_add_scaled(span, dvec3_sub(displacement(g, next), displacement(g, previous)), flipped ? -1 : 1);
}

bool method_grid(const method_input *in, normals *out, error *err) {
    const shape *base = in->draw->base;
    const grid g = {in, method_working_space(in)};
    for (size_t row = 0, vertex = 0; row < base->rows; row++) {
        for (size_t column = 0; column < base->columns; column++, vertex++) {
            dvec3 right = difference(&g, vertex, column, base->columns, 1, false);
            dvec3 up = difference(&g, vertex, row, base->rows, base->columns, in->spec->flip_y);
            dvec3 normal = dvec3_normalize(base->type->rows_run_up ? dvec3_cross(right, up) : dvec3_cross(up, right));
            dvec3_store(out->at_vertices[vertex], dmat3_apply(g.space.normal_to_world, normal));
        }
    }
    (void)err;
    return true;
}
