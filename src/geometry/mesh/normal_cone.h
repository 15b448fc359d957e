/* The convex cone that some normals span: every direction that a weighted mean of them can have. */
#pragma once

#include <stddef.h>

#include "base/vec.h"

/* The unit direction in the cone that is nearest to `direction`, which is itself if it lies inside. All the vectors are
 * unit, and there is at least one normal. The time grows with the square of `count`. */
dvec3 normal_cone_nearest(const dvec3 *normals, size_t count, dvec3 direction);
