/* Vertices that are spread evenly over a surface, however its mesh crowds them. */
#pragma once

#include "draw/draw.h"

typedef LIST(size_t) vertex_list;

/* About `wanted` of the draw's vertices, or all that are far enough apart for so many. free(list.items). */
vertex_list spaced_vertices(const draw *d, double wanted);
