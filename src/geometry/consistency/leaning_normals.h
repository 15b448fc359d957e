/* Patches of normals that all lean the same way from their faces, as those do that were turned, or left behind when the
 * positions moved. Each may lie well inside the cone of its own faces. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

typedef struct {
    bool leans;       /* it is in such a patch, or its normals lie sideways to it for no reason */
    float limit;      /* the least lean that would have put it in one; NaN for a sliver */
    bool misses_bump; /* its normals match no weighting, and one of its edges climbs in a way that they do not show */
} triangle_lean;

/* For each triangle, to free(). The vertices that are `excused` count as right. */
triangle_lean *leaning_normals_measure(const measured_mesh *m, const bool *excused);
