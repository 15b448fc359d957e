/* Which of red and green is reversed, from another texture of the material. The slopes of a map show only that one of
 * them is; but hollows are dark in an occlusion texture, and most often in a colour texture too. */
#pragma once

#include "geometry/image/map_statistics.h"

/* Correlations between `shade`'s brightness and how convex the map is, along u by red and along v by green taken as up.
 * `shade` covers the same UVs, at any size. With `red_only` its other channels hold something else. */
dvec2 cavity_correlate(const map_texels *map, const image *shade, bool red_only);
