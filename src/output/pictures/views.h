/* From values at a raster's samples to RGBA pictures, transparent where nothing is drawn. Each is to destroy. */
#pragma once

#include "analysis/shading/resolve.h"

image *view_of_colors(const raster *drawn, const rgba8 *colors);
image *view_of_angles(const raster *drawn, const float *angles);

/* An image of angles, for a figure to colour on its own scale. */
image *view_of_angle_codes(const raster *drawn, const float *angles);

image *view_of_normals(const raster *drawn, const vec4_array *got);

/* Integers hold 0.5 n + 0.5, and nothing where the sample is excluded. Floats hold n, and NaN there. */
image *view_of_reference(const evaluated_frame *frame, image_type type);

/* Averages whole blocks of pixels down to this width. Takes over `picture`. */
image *view_shrink(image *picture, int width);
