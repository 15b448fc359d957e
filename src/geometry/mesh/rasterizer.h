/* Visiting the pixels, or texels, of a triangle. Coordinates are in pixels, and pixel (x, y) has its centre at
 * (x + 0.5, y + 0.5). A triangle may wind either way; one that has no area, or is not finite, has no pixels. See
 * coverage.h for who gets a centre that lies on an edge. */
#pragma once

#include "base/vec.h"
#include "geometry/mesh/coverage.h"

/* The most pixels that a triangle may span, across or down. */
enum { RASTERIZER_LONGEST_SIDE = 65535 };

/* `weights` holds those of the triangle's three corners at the pixel's centre. */
typedef void pixel_visitor(void *context, int x, int y, dvec3 weights);

static inline pixel_box pixel_box_of_size(int width, int height) {
    return (pixel_box){{0, width - 1}, {0, height - 1}};
}

/* For a texture that repeats. It reaches a thousand million pixels each way. */
#define PIXEL_BOX_UNBOUNDED ((pixel_box){{-1000000000, 1000000000}, {-1000000000, 1000000000}})

/* How many centres of `within` lie in the triangle's bounds: the most that rasterize_triangle could have to test. */
double rasterize_cost(const dvec2 corners[3], pixel_box within);

/* Visits each pixel of `within` whose centre the triangle covers, row by row. Returns false, having visited none, if
 * the triangle is over RASTERIZER_LONGEST_SIDE. */
bool rasterize_triangle(const dvec2 corners[3], pixel_box within, pixel_visitor *visit, void *context);

/* Visits each pixel of `within` that the triangle's bounds touch, and `margin` more on every side. Outside the triangle
 * some weight is negative. */
void rasterize_bounds(const dvec2 corners[3], int margin, pixel_box within, pixel_visitor *visit, void *context);

/* For corners in clip space, on a viewport of that size with row 0 at its bottom. It clips to the viewport's sides, but
 * not in depth. The weights are corrected for perspective. */
void rasterize_projected(const float *const corners[3], int width, int height, pixel_visitor *visit, void *context);

/* The weights of the corners at any point of the plane; not finite if the triangle has no area. */
static inline dvec3 barycentric_weights(const dvec2 corners[3], dvec2 point) {
    dvec2 ab = {corners[1].x - corners[0].x, corners[1].y - corners[0].y};
    dvec2 ac = {corners[2].x - corners[0].x, corners[2].y - corners[0].y};
    dvec2 to = {point.x - corners[0].x, point.y - corners[0].y};
    double scale = 1 / (ab.x * ac.y - ab.y * ac.x);
    double second = (to.x * ac.y - to.y * ac.x) * scale, third = (ab.x * to.y - ab.y * to.x) * scale;
    return (dvec3){1 - second - third, second, third};
}
