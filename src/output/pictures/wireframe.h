/* The edges of the triangles, drawn over the shaded surface. */
#pragma once

#include "analysis/frame/frame.h"

/* `picture` is 8-bit RGBA, and shows `drawn`, which is one of the frame's rasters. */
void wireframe_draw(const evaluated_frame *frame, const raster *drawn, image *picture);
