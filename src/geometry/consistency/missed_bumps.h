/* Normals of a smoother surface than the mesh has. Bumps of a few vertices lean now one way and now the other, so no
 * patch forms, and they may cover the whole mesh, so none of them is an outlier. */
#pragma once

#include "geometry/consistency/normal_recipes.h"

/* Returns whether that is a fault, and if so sets `wrong` for the vertices that show it. */
bool missed_bumps_find(const measured_mesh *m, const recipe_fit *fits, bool *wrong);
