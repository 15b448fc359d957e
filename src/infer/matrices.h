/* Which matrix is which, from how each is chained to gl_Position, and which space a normal comes out in. */
#pragma once

#include "draw/draw.h"
#include "infer/rig.h"

/* Gives roles to the chain, and to the others where their names say. Leaves every matrix as the identity. */
void matrices_find_roles(rig *r);

/* Gives roles to the matrices that the output needs besides. `space` is the one it is known to be in, or -1. Returns
 * one that is taken for a normal matrix but could as well be the model's, or NULL. */
rig_input *matrices_serve_normal(rig *r, size_t output, int space);

/* The last space that the output's matrices take it to: SPACE_OBJECT if there are none. */
coordinate_space matrices_space_of(rig *r, size_t output);

/* Whether the position goes through a model matrix, and whether the shader has one without a projection in it. */
bool matrices_have_model(const rig *r, bool apart_from_projection);

/* A turn about no special axis, in short decimals. */
#define MATRICES_TURN ((dmat3){{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}})
