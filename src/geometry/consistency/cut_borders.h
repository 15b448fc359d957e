/* Borders past which a smooth surface goes on in another mesh, as when a model is cut up by its materials. Faces that
 * are not in this mesh have had their say in the normals there. */
#pragma once

#include "geometry/consistency/normal_recipes.h"

/* For each point, whether it lies on such a border. To free(). */
bool *cut_borders_find(const measured_mesh *m, const recipe_fit *fits);
