/* Normals drawn as short lines, coloured by their direction. */
#pragma once

#include "analysis/shading/resolve.h"

/* Draws them over `picture`, which has the size of `drawn`. They stand on vertices, or else on the samples of the
 * frame's `pixels`, whose normals are `at_pixels`. */
bool lines_draw(const resolver *how, const vec4_array *at_pixels, raster *drawn, image *picture, error *err);
