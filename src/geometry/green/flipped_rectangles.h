/* Rectangles of a map whose green runs against the rest, as on a trim sheet, where no UV seam divides them. */
#pragma once

#include "base/memory.h"
#include "geometry/image/slope_curl.h"

typedef LIST(texel_box) box_list;

/* Adds the rectangles and returns the convention of the rest; MAP_UNDECIDED, with none, if the squares show no such. */
map_convention patches_find(const map_texels *map, const curl_square *squares, size_t count, box_list *patches);
