/* Whether a tangent-space map's red and green have changed places, from its pixels alone. */
#pragma once

#include "geometry/image/map_statistics.h"

/* If so, how far that turns its normals, as a root mean square in degrees; otherwise 0. */
double swapped_channels_degrees(const map_texels *map);
