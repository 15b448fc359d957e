/* Which pixels' centres a triangle covers. This is the core of all rasterising on the CPU; most callers want
 * rasterizer.h, and it is inline for the one that cannot afford a call for each pixel.
 *
 * The corners are snapped to a grid of subpixels, so that all that follows is exact in integers. Each edge has a
 * function that is linear in x and y, zero on the edge and positive inside (Pineda 1988), and a centre is covered when
 * none of the three is negative. A centre that lies on an edge belongs to the triangle on the side of greater x, or for
 * an edge along a row that of greater y. So triangles that share an edge leave no gap, and cover no pixel twice. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Both ends count. It is empty when `first` is beyond `last`. */
typedef struct {
    int first, last;
} pixel_range;

typedef struct {
    pixel_range columns, rows;
} pixel_box;

/* In subpixels, from the centre of pixel (0, 0), and within 2^30 of it and of the other corners. */
typedef struct {
    int32_t x, y;
} snapped_point;

typedef struct {
    int64_t at_origin, per_x, per_y; /* the last two are for a step of a whole pixel */
} edge_function;

typedef struct {
    pixel_box bounds;
    edge_function edges[3];
    bool swapped; /* it winds so that the first two corners had to change places */
} triangle_coverage;

static inline edge_function coverage_edge(snapped_point from, snapped_point to, int subpixel_bits) {
    int64_t per_x = to.y - from.y, per_y = from.x - to.x, subpixels = 1 << subpixel_bits;
    bool owns_centres = per_x > 0 || (per_x == 0 && per_y > 0);
    return (edge_function){-per_x * from.x - per_y * from.y - !owns_centres, per_x * subpixels, per_y * subpixels};
}

static inline pixel_range coverage_centres_between(int32_t a, int32_t b, int32_t c, int subpixel_bits,
                                                   pixel_range within) {
    int32_t least = a < b ? a : b, most = a < b ? b : a;
    int first = ((c < least ? c : least) + (1 << subpixel_bits) - 1) >> subpixel_bits;
    int last = (c > most ? c : most) >> subpixel_bits;
    return (pixel_range){first > within.first ? first : within.first, last < within.last ? last : within.last};
}

/* A pixel is 2^subpixel_bits subpixels wide. Returns false if the triangle has no area, or no centre of `within` in its
 * bounds. It may wind either way. */
static inline bool coverage_set_up(triangle_coverage *out, snapped_point a, snapped_point b, snapped_point c,
                                   int subpixel_bits, pixel_box within) {
    pixel_range rows = coverage_centres_between(a.y, b.y, c.y, subpixel_bits, within.rows);
    if (rows.first > rows.last)
        return false;
    pixel_range columns = coverage_centres_between(a.x, b.x, c.x, subpixel_bits, within.columns);
    int64_t area = (int64_t)(a.x - b.x) * (c.y - a.y) - (int64_t)(c.x - a.x) * (a.y - b.y);
    if (columns.first > columns.last || !area)
        return false;
    snapped_point first = area > 0 ? a : b, second = area > 0 ? b : a;
    *out = (triangle_coverage){{columns, rows},
                               {coverage_edge(first, second, subpixel_bits), coverage_edge(second, c, subpixel_bits),
                                coverage_edge(c, first, subpixel_bits)},
                               area < 0};
    return true;
}

/* The columns of row `y` that are worth testing: all that are covered, and perhaps a few more. */
static inline pixel_range coverage_columns(const triangle_coverage *triangle, int y) {
    enum { NARROW = 8 }; /* up to this many pixels, testing each costs less than dividing */
    pixel_range columns = triangle->bounds.columns;
    if (columns.last - columns.first < NARROW)
        return columns;
    for (const edge_function *edge = triangle->edges; edge < triangle->edges + 3; edge++) {
        int64_t crossing = edge->per_x ? -(edge->at_origin + edge->per_y * y) / edge->per_x : 0;
        if (edge->per_x > 0 && crossing > columns.first)
            columns.first = crossing > columns.last ? columns.last + 1 : (int)crossing;
        if (edge->per_x < 0 && crossing < columns.last)
            columns.last = crossing < columns.first ? columns.first - 1 : (int)crossing;
    }
    return columns;
}

static inline bool coverage_holds(const triangle_coverage *triangle, int x, int y) {
    int64_t signs = 0;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        signs |= triangle->edges[k].at_origin + triangle->edges[k].per_x * x + triangle->edges[k].per_y * y;
    return signs >= 0;
}
