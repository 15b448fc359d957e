/* Looks for one linear map that takes a mesh's normals to those of its faces: the trace of a scale, a rotation or a
 * change of axes that reached the positions only. */
#pragma once

#include "geometry/consistency/normal_recipes.h"

typedef struct {
    dmat3 map;   /* with the norm of a rotation */
    double mean; /* degrees by which the normals are off without it */
} lost_transform;

/* Returns whether there is one. */
bool lost_transform_find(const measured_mesh *m, const recipe_fit *fits, lost_transform *found);

/* What was done to the positions, such as "rotated by 90°". */
const char *lost_transform_describe(dmat3 map, arena *pool);
