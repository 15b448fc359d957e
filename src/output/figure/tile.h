/* Cutting and shrinking the 8-bit RGBA pictures that a figure shows. */
#pragma once

#include "geometry/image/image.h"

/* In pixels, from the top left. Empty when its width is 0. */
typedef struct {
    int x, y, width, height;
} tile_box;

/* The smallest box round every pixel that is not transparent. */
tile_box tile_bounds(const image *picture);
tile_box tile_union(tile_box a, tile_box b);

/* A new picture of `box`, transparent where that lies outside. */
image *tile_cut(const image *picture, tile_box box);

/* A new picture with a pixel for each block of `factor` x `factor`: their mean, or with `keep_worst` the one highest on
 * the error scale, so that a small fault stays visible and every colour stays on the scale. */
image *tile_shrink(const image *picture, int factor, bool keep_worst);
