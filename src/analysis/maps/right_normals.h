/* The normals that a shader would give if it read the same texels rightly. */
#pragma once

#include "analysis/maps/map_response.h"

/* Unit, at each site; to free(). It leaves the response's lookups with the values that mend them. */
dvec3 *right_normals_of(map_response *response);
