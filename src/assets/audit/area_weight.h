/* How much of a model a fault covers, and whether that is enough to fail it. */
#pragma once

#include "geometry/model/model.h"

/* For each mesh, its part in the model: its share of the drawn area or of the triangles, whichever is greater, so that
 * a wide floor does not make a speck of all that stands on it. To free(). */
double *area_weight_of_meshes(const model *asset);

/* For a fault that cannot be meant, which covers `share` of the area of a mesh of that `weight`. */
bool area_weight_is_more_than_speck(double share, size_t triangle_count, double weight);
