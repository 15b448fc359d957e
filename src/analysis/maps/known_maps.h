/* What each texture's texels say about it as a normal map. It is worked out once, since many draws share a texture. */
#pragma once

#include "base/memory.h"
#include "geometry/image/map_statistics.h"

enum { NO_CHANNEL = -1 };

/* Which of R, G, B and A (0 to 3) hold a normal's x, y and z. */
typedef struct {
    int of[3];
} map_channels;

#define CHANNELS_RGB ((map_channels){{0, 1, 2}})

typedef struct {
    const image *picture;
    map_channels channels;
    map_statistics statistics;
    green_verdict green;
} known_map;

/* Start it zeroed, and free its items. */
typedef LIST(known_map) known_maps;

/* `channels` is CHANNELS_RGB, or any two with NO_CHANNEL for z. */
known_map known_maps_get(known_maps *known, const image *picture, map_channels channels);

/* Makes it a tangent-space map of that convention, whatever its texels show. */
void known_maps_declare(known_maps *known, const image *picture, map_convention convention);
