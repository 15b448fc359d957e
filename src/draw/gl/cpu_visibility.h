/* Finding what each pixel shows, without GL: that saves compiling a program, and most of the time on a fine mesh. It
 * clips, snaps and interpolates as llvmpipe does, so that either way gives the same samples, but for the rounding
 * of a clipped corner. */
#pragma once

#include "draw/gl/raster.h"

typedef struct {
    int width, height;
    float *depths;     /* rows from the bottom, as in a texture */
    mesh_sample *seen; /* rows from the top, with the part, from 1, in the place of the pixel; zeroed, or NULL */
} scan_target;

void scan_meshes(const raster_mesh *meshes, size_t count, const scan_target *target);
