/* A model file as one mesh, ready to draw. */
#pragma once

#include "base/json.h"
#include "mesh/mesh.h"

/* Node transforms are applied to the vertices, and a mirrored node has its winding and handedness turned to match.
 * Missing normals are made from the faces, and missing tangents by the MikkTSpace method. Every vertex is used by a
 * triangle. A colour texture that cannot be read adds a string to the array `warnings`; so does a normal map when
 * `need_normal_maps` is false, and otherwise it is an error. */
mesh *mesh_import(const char *path, location named_at, bool need_normal_maps, json_t *warnings, error *err);
