/* Where a variant's worst point is in its pictures. */
#pragma once

#include "output/figure/angle_layer.h"
#include "output/figure/figure.h"
#include "output/pictures/judged_meshes.h"

/* Each gives a column with that place, and no pictures yet. The first is for a frame that norma rasterised. The second
 * is for a captured one, with its only mesh's errors painted in a layer. */
figure_column worst_point_in_raster(const analysis *done, const variant_result *variant, const judged_scene *meshes);
figure_column worst_point_in_layer(const analysis *done, const variant_result *variant, const judged_scene *meshes,
                                   const double viewport[4], const layer *painted);
