/* A mesh as a viewer shows it: morphed, and then skinned. */
#pragma once

#include "geometry/model/model.h"

/* What moves is copied into `pool`, and the rest is shared. Either of `morph_weights` and `skin` may be NULL; with no
 * weights the morph targets stay, turned by the skin. Joints that mirror the mesh turn its winding and handedness. */
model_mesh model_deform(const model_mesh *stored, const float *morph_weights, const model_skin *skin, arena *pool);
