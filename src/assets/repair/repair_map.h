/* Repairs normal maps: an sRGB curve, a reversed channel, and green in the parts that need it. */
#pragma once

#include "assets/repair/repair_pass.h"

/* Decides which maps change, and how. Call it before the meshes change. */
void repair_maps_plan(repair_pass *job);

/* Changes the pictures and encodes them. Call it once the meshes, whose proofs read those, are done. */
bool repair_maps_apply(repair_pass *job, error *err);

/* The way that a mesh's bitangents must point to suit its map, once that is repaired. */
bitangent_way repair_maps_way(repair_pass *job, const audited_mesh *audited);
