/* What each texture's texels say about it as a normal map. It is worked out once, since many draws share a texture. */
#pragma once

#include "base/memory.h"
#include "geometry/image/map_statistics.h"

typedef struct {
    const image *picture;
    map_statistics statistics;
    green_verdict green;
} known_map;

/* Start it zeroed, and free its items. */
typedef LIST(known_map) known_maps;

/* The entry stays where it is until another picture is asked about. */
const known_map *known_maps_get(known_maps *known, const image *picture);
