/* A uniform is at rest when it is all zeros. A shader may then bend nothing, and stale normals would pass. */
#pragma once

#include "draw/draw.h"

/* Whether the draw's vertex shader uses this value of its own, as floats, and it is at rest. */
bool at_rest_includes(const draw *d, const uniform *value);

/* A copy of the draw in which that uniform, or with NULL each that is at rest, has an ordinary value. Its `values` are
 * to be freed. */
draw at_rest_move(const draw *d, const uniform *value);
