/* What each texture's texels say about it as a normal map. It is worked out once, since many draws share a texture. */
#pragma once

#include "base/memory.h"
#include "geometry/image/slope_curl.h"

struct model_mesh;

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
    green_verdict green; /* unless it is firm, a shader that goes against it is only doubted */
    bool is_mixed;       /* parts of it follow different conventions */
    bool is_declared;
} known_map;

/* Start it zeroed. */
typedef LIST(struct map_record) known_maps;

void known_maps_free(known_maps *known);

/* `channels` is CHANNELS_RGB, or any two with NO_CHANNEL for z. Only the texels need outlive the call. */
known_map known_maps_get(known_maps *known, const image *picture, map_channels channels);

/* A map that known_maps_get gave, with the convention that `audit` would find for it on that mesh, which may have no
 * triangles. */
known_map known_maps_on_mesh(known_maps *known, const known_map *map, const struct model_mesh *part);

/* Makes it a tangent-space map of that convention, whatever its texels show. */
void known_maps_declare(known_maps *known, const image *picture, map_convention convention);
