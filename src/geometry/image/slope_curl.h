/* Which way a tangent-space map's green channel points, from its pixels alone.
 *
 * The slopes of a real surface have no curl: a walk round a square ends at the height where it began. So what the top
 * and bottom edges climb between them, which comes from red, equals what the right and left edges do, from green. With
 * green reversed, the two are opposite. Small squares see fine detail; large ones see through 8-bit steps and JPEG. */
#pragma once

#include "geometry/image/map_statistics.h"

typedef struct {
    uint16_t x, y, side; /* its middle, and its size, in texels */
    float by_red, by_green;
} curl_square;

/* Squares from all over the map, to free(): by size, and in each size the strongest first. */
curl_square *curl_sample(const map_texels *map, size_t *count);

/* NaN climbs across background or a cliff. */
curl_square curl_square_at(const map_texels *map, int left, int top, int side);

/* The sizes of its two climbs together, and whether that is more than rounding gives. */
float curl_strength(const curl_square *square);
bool curl_is_above_noise(const curl_square *square);

/* From 1, for a square that only OpenGL explains, to -1 for DirectX; 0 for one that is lost in rounding. */
double curl_vote(const curl_square *square);

/* From any of the sampled squares, in their order. */
green_verdict curl_judge(const curl_square *squares, size_t count);

/* Likewise, the convention that leads by more than chance at the most sizes, which takes less than curl_judge does. */
map_convention curl_favoured(const curl_square *squares, size_t count);
