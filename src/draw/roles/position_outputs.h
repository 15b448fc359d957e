/* An output of the vertex shader that is the drawn position, in some space. */
#pragma once

#include "draw/roles/sampled_triangles.h"

/* The linear map from that space to clip coordinates. It is not finite if the output is no such position. */
dmat3 position_output_to_clip(const pipeline *p, const sampling *s, const ref output[3]);
