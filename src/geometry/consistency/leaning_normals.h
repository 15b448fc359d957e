/* Patches of normals that all lean the same way from their faces, as those do that were turned, or left behind when the
 * positions moved. Each may lie well inside the cone of its own faces. */
#pragma once

#include "geometry/consistency/normal_recipes.h"

/* For each triangle, whether it is in such a patch, or its normals lie sideways to it for no reason. To free(). */
bool *leaning_normals_find(const measured_mesh *m, const recipe_fit *fits);
