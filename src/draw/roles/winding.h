/* The winding of a captured mesh, made to say which side of it is the outside. */
#pragma once

#include "draw/roles/roles.h"

/* `m` has the draw's triangles, with its positions and normals. */
void winding_follow_normals(mesh *m, const roles *found);
