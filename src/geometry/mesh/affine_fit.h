/* Whether one set of points is another, moved, turned, scaled and sheared as a whole. */
#pragma once

#include "geometry/mesh/triangles.h"

/* Whether one affine map takes each point to its other, by least squares. False if any is not finite. */
bool is_affine_image(strided_floats from, strided_floats to, size_t count);
