/* A mesh that is drawn, in the form in which a model's is measured. */
#pragma once

#include "geometry/mesh/mesh.h"
#include "geometry/model/model.h"

/* A copy of the first of the mesh's `instances`, which lie one after another in each of its parts. */
model_mesh mesh_as_part(const mesh *geometry, size_t instances, arena *pool);

/* A copy of one of its parts, with UVs, and with only the run of vertices that it uses. */
model_mesh mesh_part_with_uvs(const mesh *geometry, size_t index, arena *pool);
