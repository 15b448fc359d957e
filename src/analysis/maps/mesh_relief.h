/* Where the mesh itself has a map's relief, it shows the map's signs, even if the texels do not. */
#pragma once

#include "analysis/maps/map_response.h"

/* Whether x, and whether y, of a tangent-space map tilts the normal away from the triangles' own. The response must be
 * flattened, and `flat` its normals. */
void mesh_relief_find_reversed(map_response *response, size_t lookup, const dvec3 *flat, bool reversed[2]);
