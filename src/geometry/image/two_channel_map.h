/* Normal maps that store only x and y, as games ship them. The shader that reads one rebuilds z. */
#pragma once

#include "geometry/image/image.h"

/* The map as such a shader sees it, in three channels; NULL unless `stored` is one. That is so if its format has two
 * channels, as BC5 has, or if x is in alpha, with red left constant, as in Unity's and id Software's "DXT5nm". */
image *two_channel_map_expand(const image *stored);
