/* Copies of a draw with one thing or another changed. */
#pragma once

#include "analysis/mend/instrumented.h"
#include "analysis/mend/patch.h"

/* A draw, and whatever it has of its own. It borrows the rest from the original, and must not move. */
typedef struct {
    draw draw;
    program *stages[STAGE_COUNT];
    user_function displace;
    uniforms values;
    shape *base;
    arena pool;
} altered_draw;

/* The functions after this one change it further. */
altered_draw *altered_draw_create(const draw *d);
void altered_draw_destroy(altered_draw *v);

/* Declares `normal` and `normalMatrix` for a shader that could use them undeclared, so that an edit may. */
void altered_draw_declare_normal_inputs(altered_draw *v);

/* Another instant, and other values for the uniforms but those that only the normal reads: a step or a strength is
 * right at one value alone. False if that changes nothing. */
bool altered_draw_perturb_uniforms(altered_draw *v, const instrumented *s);

/* Another rigid pose. False if the shaders would not be told of it. */
bool altered_draw_rotate(altered_draw *v);

/* Another of the shapes that norma makes. False for a model, or if an attribute is tied to the vertices. */
bool altered_draw_change_shape(altered_draw *v);

/* False if the patched text does not compile. */
bool altered_draw_apply_patch(altered_draw *v, const source_patch *p);
