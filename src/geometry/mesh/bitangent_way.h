/* Where bitangents point in the image. A map whose green is reversed is lit rightly by ones that point down. */
#pragma once

#include "geometry/mesh/mikktspace.h"

typedef enum { BITANGENT_UNKNOWN, BITANGENT_UP, BITANGENT_DOWN } bitangent_way;

/* Of one unit bitangent, on a triangle with that gradient. */
bitangent_way bitangent_way_of(const uv_gradient *gradient, dvec3 bitangent);

/* Whether they point down on more of the part's area than up. */
bool bitangents_point_down(const mesh *geometry, size_t part);
