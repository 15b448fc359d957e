/* Evaluates a normal that is bound to nodes of a tape, because no shader writes it out for GL to return. */
#pragma once

#include "draw/draw.h"

/* Its value at each vertex of each instance, or with `per_face` at the centre of each triangle. To free(). */
vec4_array *tape_normals_evaluate(const tape_normal *nodes);
