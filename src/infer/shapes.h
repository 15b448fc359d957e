/* The shape that a shader was written for. */
#pragma once

#include "infer/sampling.h"

enum { FACING_Z, FACING_X, FACING_Y };

#define DEFAULT_SIZE 2.0

/* Whether it does more to the shape than shift, turn or stretch it. On a sphere, stretching counts. */
bool shapes_is_bent(rig *r, const shape_spec *base);

/* The XY plane for a height field over it or a shader that moves nothing, the ground for one with Y up, or the sphere.
 */
shape_spec shapes_choose(rig *r);
