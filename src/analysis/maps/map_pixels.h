/* A mapped normal at the pixels of a picture. */
#pragma once

#include "analysis/maps/map_use.h"

/* Points of `geometry`. Its triangles from `first_triangle` on are the call's, for each instance in turn, though
 * their corners may be in another order. */
typedef struct {
    const mesh *geometry;
    size_t first_triangle;
    const mesh_sample *seen;
    size_t count;
} seen_points;

/* One for each point; any may be NULL. */
typedef struct {
    float (*normals)[4];     /* that light the draw: unit, in the use's space, and with a fourth value of 1 */
    float *angles;           /* the degrees from those to the right ones */
    float (*brightening)[3]; /* the factors by which mending them would change the shader's red, green and blue */
} map_pixels;

void map_pixels_evaluate(const map_use *use, const seen_points *points, map_pixels out);
