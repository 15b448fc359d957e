/* Makes a large surface small enough for a script to draw while it is dragged. */
#pragma once

#include "output/figure/viewer_data.h"

enum { SIMPLIFY_MOST_VERTICES = 100000 };

/* Merges the vertices that share a cell of the finest grid that leaves at most SIMPLIFY_MOST_VERTICES, and drops the
 * triangles that collapse (Rossignac and Borrel 1993). Returns each old vertex's new number, to free(); or NULL if the
 * surface was small enough already. */
int32_t *simplify_surface(viewer_surface *shape);
