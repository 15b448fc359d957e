/* Two normal images as samples: which pixels are compared, and their normals. */
#pragma once

#include "base/measure/stats.h"
#include "geometry/image/image.h"

typedef struct {
    const image *picture;
    bool is_signed; /* it holds n, and not 0.5 n + 0.5 */
} normal_image;

typedef struct {
    normal_image got, want;
    samples set;
    uint32_t *pixels; /* by sample: y width + x */
    bool *on_outline; /* by sample: beside the edge of the image, or of what WANT covers */
    size_t missing;   /* samples that GOT leaves empty, away from the outline */
} pixel_pairs;

/* The images have one size, and outlive the result. A pixel is empty when it is transparent, black or a zero vector.
 * Rasterisers differ along an outline, so a pixel there that is empty or partly transparent in either image is
 * excluded. Elsewhere a pixel that only GOT leaves empty is invalid, and one that only WANT does is excluded, unless
 * GOT has no empty pixels and so no mask. */
pixel_pairs pixel_pairs_create(const image *got, const image *want);
void pixel_pairs_free(pixel_pairs *pairs);

/* As stored: not normalised. */
dvec3 pixel_pairs_normal(const normal_image *from, size_t pixel);
