/* Inverts green in the parts of a map that need it. */
#pragma once

#include "assets/repair/repair_pass.h"
#include "base/parallel.h"

typedef struct {
    repair_pass *job;
    uint8_t **masks; /* by map: the texels to invert, or NULL */
    error fault;
    task encoding;
} map_repair;

/* Decides which maps change, and sets about writing them on another thread. It is done with the meshes on return. */
void repair_maps_start(map_repair *maps, repair_pass *job);
bool repair_maps_finish(map_repair *maps, error *err);

/* The way that a mesh's bitangents must point to suit its map, once that is repaired, given how they point now. */
bitangent_way repair_maps_way(const map_repair *maps, const audited_mesh *audited, bitangent_way now);
