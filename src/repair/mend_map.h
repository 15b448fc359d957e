/* Inverts green in the parts of a map that need it. */
#pragma once

#include "base/parallel.h"
#include "repair/repairing.h"

typedef struct {
    repairing *job;
    uint8_t **masks; /* by map: the texels to invert, or NULL */
    error fault;
    task encoding;
} map_mending;

/* Decides which maps change, and sets about writing them on another thread. It is done with the meshes on return. */
void mend_maps_start(map_mending *mending, repairing *job);
bool mend_maps_finish(map_mending *mending, error *err);

/* The way that a mesh's bitangents must point to suit its map, once that is mended, given how they point now. */
bitangent_way mend_maps_way(const map_mending *mending, const inspection *look, bitangent_way now);
