/* Normals that scatter about those of their faces, each a way of its own. */
#pragma once

#include "geometry/consistency/normal_recipes.h"

/* Their median angle from the faces' normals, if they do; otherwise 0. */
double noisy_normals_degrees(const measured_mesh *m, const recipe_fit *fits);
