/* A polygon of a file, among the triangles that its reader cut it into. */
#pragma once

#include "assets/repair/repair_pass.h"

/* The polygon has `count` corners, at least 3, and its triangles start at `triangle`. Gives each corner its vertex in
 * the edited mesh, and returns whether most of the triangles are reversed. */
bool edited_polygon_find(const model_mesh *part, const mesh_edit *edit, size_t triangle, const dvec3 *points,
                         size_t count, uint32_t *vertices);
