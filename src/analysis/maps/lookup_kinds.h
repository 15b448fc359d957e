/* Finds the maps that their texels do not give away, by how the normal responds to them. */
#pragma once

#include "analysis/maps/map_response.h"

/* Makes some of the use's other lookups heights, or tangent-space maps. The response is the use's own. */
void lookup_kinds_find(map_use *use, map_response *response);
