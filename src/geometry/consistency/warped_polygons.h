/* Flat-shaded polygons that are not plane. Each has one normal, taken from any three of its corners or from all, which
 * need not be that of any of its triangles. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* Fills in the mesh's `off_polygon`. */
void warped_polygons_measure(const measured_mesh *m);
