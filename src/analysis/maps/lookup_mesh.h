/* A draw's mesh at rest, with the UVs at which one lookup reads its map: what that map would have been baked for. */
#pragma once

#include "analysis/maps/map_response.h"
#include "geometry/model/model.h"

/* It has no triangles unless the lookup's coordinates are an affine function of one attribute. Its normals are NULL if
 * the draw stores none. `sites` are the response's. */
model_mesh lookup_mesh_create(const map_response *response, const map_site *sites, size_t lookup, arena *pool);
