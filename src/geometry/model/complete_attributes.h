/* One mesh of a model, with the attributes that its file leaves out or gets wrong made good. */
#pragma once

#include "geometry/mesh/mesh.h"
#include "geometry/model/model.h"

/* Vertices and indices only, in the mesh's own space. Normals and tangents are unit; UVs are those at which the leading
 * texture is read. Vertices are split where generated values differ, and unused ones dropped, as are triangles with a
 * position that is not finite. Missing normals are the faces' own when `flat`, and otherwise smoothed within smoothing
 * groups, or with none, where faces meet at under 60 degrees. `*origins`, to free(), gives the stored vertex that each
 * came from. */
mesh *mesh_complete(const model_mesh *stored, bool flat, uint32_t **origins);
