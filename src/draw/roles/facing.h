/* Which way a draw faces the eye. */
#pragma once

#include "draw/roles/roles.h"

/* Whether the eye lies within the bounds of the sampled triangles, as it does in a room or under a sky. */
bool facing_surrounds_eye(const roles *found, dmat3 from_clip);

/* The share of the sites at which `values` point to the eye's side of the surface, less the share at which they point
 * to the other. */
double facing_of_vectors(const roles *found, const dvec3 *values, dmat3 from_clip);
