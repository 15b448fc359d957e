/* Copies of a draw with one thing or another changed. */
#pragma once

#include "mend/patch.h"
#include "mend/subject.h"

/* A draw, and whatever it has of its own. It borrows the rest from the original, and must not move. */
typedef struct {
    draw draw;
    program *stages[STAGE_COUNT];
    user_function displace;
    uniforms values;
    shape *base;
    arena pool;
} variation;

/* The functions after this one change it further. */
variation *variation_of(const draw *d);
void variation_destroy(variation *v);

/* Declares `normal` and `normalMatrix` for a shader that could use them undeclared, so that an edit may. */
void variation_offer_inputs(variation *v);

/* Another instant, and other values for the uniforms but those that only the normal reads: a step or a strength is
 * right at one value alone. False if that changes nothing. */
bool variation_shake(variation *v, const subject *s);

/* Another rigid pose. False if the shaders would not be told of it. */
bool variation_turn(variation *v);

/* Another of the shapes that norma makes. False for a model, or if an attribute is tied to the vertices. */
bool variation_reshape(variation *v);

/* False if the patched text does not compile. */
bool variation_patch(variation *v, const source_patch *p);
