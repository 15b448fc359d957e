/* How wrong a mesh's normals could be, given that no fault was found in them. */
#pragma once

#include "geometry/consistency/normal_recipes.h"

/* In degrees, for an error on a twentieth of the mesh's points or more. NaN if no normal can be judged. */
double stored_resolution(const measured_mesh *m, const recipe_fit *fits);
