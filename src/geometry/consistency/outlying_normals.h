/* Normals that break with the rest of their mesh: it follows its recipes closely, and they are far from all of them. */
#pragma once

#include "geometry/consistency/normal_recipes.h"

/* Returns whether enough of them do for a fault, and sets `wrong` for those. */
bool outlying_normals_find(const measured_mesh *m, const recipe_fit *fits, bool *wrong);

/* Degrees beyond which a normal of this mesh is an outlier. */
double outlying_normals_limit(const measured_mesh *m, const recipe_fit *fits);
