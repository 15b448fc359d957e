/* A projection whose only column is its last takes every point to that column. What the shader then writes is a
 * constant, and shows its later changes alone. */
#include "input/assemble/clip_space.h"

#include "draw/traced_shader.h"

/* False if the output is no constant. */
static bool trace_from(const draw *d, const float clip[4], float out[4]) {
    const camera any = {.eye = {1, 2, 3}, .up = {0, 1, 0}};
    uniforms values = draw_uniforms_under(d, &any, (matrix4){.m[3] = {clip[0], clip[1], clip[2], clip[3]}}, 0);
    trace_opts opts = TRACE_DEFAULT_OPTS;
    opts.relaxed = true;
    traced found;
    bool constant = traced_create(&found, d, d->vertex, &values, opts, &(error){0});
    for (size_t k = 0; constant && k < 4; k++) {
        const tape_node *node = tape_at(found.tape, found.position[k]);
        out[k] = node->op == OP_CONSTANT ? (word){.u = node->detail}.f : NAN;
        constant = k == 2 || isfinite(out[k]);
    }
    traced_free(&found);
    uniforms_free(&values);
    return constant;
}

static dvec3 without_depth(const float clip[4]) { return (dvec3){clip[0], clip[1], clip[3]}; }

position_binding clip_space_undo(const draw *d) {
    static const float start[4] = {0.375f, 0.625f, 0.75f, 1.25f};
    float at_start[4], moved[4];
    if (!trace_from(d, start, at_start) ||
        (dvec3_distance(without_depth(at_start), without_depth(start)) == 0 && at_start[2] == start[2]))
        return d->bindings.position;
    dvec3 columns[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const float step[4] = {start[0] + (float)(axis == 0), start[1] + (float)(axis == 1), start[2],
                               start[3] + (float)(axis == 2)};
        if (!trace_from(d, step, moved))
            return d->bindings.position;
        columns[axis] = dvec3_sub(without_depth(moved), without_depth(at_start));
    }
    affine change = {.linear = {columns[0], columns[1], columns[2]}};
    change.offset = dvec3_sub(without_depth(at_start), dmat3_apply(change.linear, without_depth(start)));
    return dmat3_determinant(change.linear) == 0
               ? d->bindings.position
               : (position_binding){d->bindings.position.name, SPACE_VIEW, true, affine_inverse(change)};
}
