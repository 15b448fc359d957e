/* The slopes of a real surface have no curl under one of the two conventions (see slope_curl.h). If red and green have
 * changed places, that is so only once they are changed back. Both readings are tried on the same squares, the tenth
 * that has most relief, and at several sizes. An image that was turned by a right angle, but not its values, looks the
 * same. */
#include "geometry/image/swapped_channels.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "base/memory.h"
#include "base/thresholds/assets.h"
#include "geometry/image/slope_curl.h"

enum { LARGEST_SIDE = 16, MOST_SQUARES = 3000, FEWEST_SQUARES = 24, FEWEST_SIZES = 2 };

typedef struct {
    curl_square as_stored, swapped;
    float relief;
} square_readings;

static int most_relief_first(const void *a, const void *b) {
    const float first = ((const square_readings *)a)->relief, second = ((const square_readings *)b)->relief;
    return (first < second) - (first > second);
}

static size_t read_squares(const map_texels *map, int side, square_readings *squares) {
    map_texels swapped = *map;
    swapped.decoding.red_and_green_swapped = true;
    const size_t across = (size_t)((map->picture->width - 1) / side);
    const size_t total = across * (size_t)((map->picture->height - 1) / side);
    size_t count = 0;
    for (size_t i = 0; i < total && i < MOST_SQUARES; i++) {
        const size_t index = pick_scattered(i, total);
        const int left = (int)(index % across) * side, top = (int)(index / across) * side;
        square_readings *next = &squares[count];
        next->as_stored = curl_square_at(map, left, top, side);
        next->swapped = curl_square_at(&swapped, left, top, side);
        next->relief = curl_strength(&next->as_stored) + curl_strength(&next->swapped);
        count +=
            isfinite(next->relief) && (curl_is_above_noise(&next->as_stored) || curl_is_above_noise(&next->swapped));
    }
    qsort(squares, count, sizeof *squares, most_relief_first);
    return count < MOST_SQUARES / 10 ? count : MOST_SQUARES / 10;
}

/* Under the better of the two conventions. */
static double least_curl(const square_readings *squares, size_t count, bool swapped) {
    double as_opengl = 0, as_directx = 0;
    for (size_t i = 0; i < count; i++) {
        const curl_square *square = swapped ? &squares[i].swapped : &squares[i].as_stored;
        as_opengl += (double)(fabsf(square->by_red - square->by_green) / squares[i].relief);
        as_directx += (double)(fabsf(square->by_red + square->by_green) / squares[i].relief);
    }
    return fmin(as_opengl, as_directx);
}

static double degrees_of_swap(const map_texels *map) {
    const uint64_t width = (uint64_t)map->picture->width, total = width * (uint64_t)map->picture->height;
    double sum = 0, count = 0;
    for (uint64_t i = 0; i < MOST_SQUARES; i++) {
        const uint64_t texel = pick_scattered(i, total);
        const dvec3 n = map_normal(map, (int)(texel % width), (int)(texel / width));
        const double degrees = dvec3_angle(n, (dvec3){n.y, n.x, n.z});
        if (isfinite(degrees)) {
            sum += degrees * degrees;
            count++;
        }
    }
    return count > 0 ? sqrt(sum / count) : 0;
}

double swapped_channels_degrees(const map_texels *map) {
    square_readings *squares = NEW(square_readings, MOST_SQUARES);
    int sizes_for = 0, sizes_against = 0;
    for (int side = 1; side <= LARGEST_SIDE; side *= 2) {
        const size_t count = read_squares(map, side, squares);
        if (count < FEWEST_SQUARES)
            continue;
        const double as_stored = least_curl(squares, count, false), swapped = least_curl(squares, count, true);
        sizes_for += as_stored > SWAPPED_CURL_RATIO * swapped;
        sizes_against += swapped > SWAPPED_CURL_RATIO * as_stored;
    }
    free(squares);
    return sizes_for >= FEWEST_SIZES && !sizes_against ? degrees_of_swap(map) : 0;
}
