/* Whether a shader's normal can come from finite differences, by its operations alone. */
#pragma once

#include "shader/tape/tape.h"

/* Operations that neither a normal's own algebra nor a derivative adds many of, such as a sine. */
bool op_shapes_surface(tape_op op);

/* False if the normal evaluates those of the position at no new points. */
bool tape_may_take_differences(const tape *t, const ref position[3], const ref normal[3]);
