/* What compression, or too few bits, has done to a normal map. There is no original to compare with, so this measures
 * the traces that each leaves, and gives a lower bound. */
#pragma once

#include "geometry/image/map_statistics.h"

typedef struct {
    double degrees; /* a root mean square; 0 if there is no trace */
    int block_side; /* of the blocks whose edges show; 0 if the damage is from too few levels */
    int levels;     /* otherwise, of those in a channel */
} map_damage;

map_damage map_damage_of(const map_texels *map);
