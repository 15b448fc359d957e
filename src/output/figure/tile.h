/* Cutting and shrinking the pictures that a figure shows: 8-bit RGBA, or images of angles (error_scale.h). */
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
 * the error scale, so that a small fault stays visible and every colour stays on the scale. Angles must
 * keep their worst. */
image *tile_shrink(const image *picture, int factor, bool keep_worst);

/* Gives a picture with a hard outline the antialiased one of `smooth`. Both are RGBA, and of one size. */
void tile_copy_outline(image *picture, const image *smooth);
