/* Drops what is never seen. The poles of spheres and the tips of cones often have triangles with no area, and vertices
 * of their own whose normals are zero or NaN. */
#pragma once

#include "draw/roles/roles.h"

/* Takes triangles that have no area, before or after the shader, out of the draw that `found` borrows, with the
 * vertices that only they use. The sites of `found` follow their vertices. */
void drop_collapsed(gpu_draw *d, roles *found);

/* A zero normal at the tip of a cone is a known way to shade it smoothly: pixels get only the other corners' normals.
 * This stores those in its place. */
void drop_apexes(gpu_draw *d, const roles *found);
