/* Cutting a polygon into triangles. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/vec.h"

/* Writes `count` - 2 triangles of corner numbers, wound as the polygon is: a fan from the first corner if it is convex,
 * and otherwise its ears. `count` is at least 3. */
void polygon_triangulate(const dvec3 *corners, size_t count, uint32_t *triangles);
