/* The slopes of a real surface have no curl: a walk round a square ends at the height where it began. So what the top
 * and bottom edges climb between them, which comes from red, equals what the right and left edges do, from green. With
 * green reversed, the two are opposite. Small squares see fine detail; large ones see through 8-bit steps and JPEG. */
#include "audit/curl.h"

#include <stdlib.h>

enum { LARGEST_SIDE = 16, TEXELS_PER_SIZE = 1 << 18, FEWEST_SQUARES = 24 };

/* The median mismatch under one convention must be this many times smaller than under the other. */
#define DECISIVE_RATIO 1.7

/* Climbs under a few 8-bit steps of slope, 2/255 each, are rounding. */
#define NOISE_FLOOR 0.012

typedef struct {
    const image *picture;
    map_encoding encoding;
} slope_field;

typedef struct {
    double by_red, by_green;
} square_climb;

/* Along `length` texels to the right, or up, by the trapezium rule. NaN across background or a cliff. */
static double climb(const slope_field *field, int x, int y, int length, bool upward) {
    double sum = 0;
    for (int i = 0; i <= length; i++) {
        dvec3 n = map_normal(field->picture, field->encoding, upward ? x : x + i, upward ? y - i : y);
        if (!(n.z > 0.15))
            return NAN;
        sum -= (i == 0 || i == length ? 0.5 : 1) * (upward ? n.y : n.x) / n.z;
    }
    return sum;
}

static double strength_of(const square_climb *square) { return fabs(square->by_red) + fabs(square->by_green); }

static int strongest_first(const void *a, const void *b) {
    return (strength_of(a) < strength_of(b)) - (strength_of(a) > strength_of(b));
}

/* Returns how many squares rise above the noise; `*walked` counts the flat ones too. */
static size_t walk_squares(const slope_field *field, int side, square_climb *squares, size_t most, size_t *walked) {
    size_t across = (size_t)((field->picture->width - 1) / side), down = (size_t)((field->picture->height - 1) / side);
    size_t total = across * down, count = 0;
    for (size_t i = 0; i < total && i < most; i++) {
        size_t index = (size_t)((uint64_t)i * 2654435761u % total);
        int left = (int)(index % across) * side, top = (int)(index / across) * side, bottom = top + side;
        square_climb square = {climb(field, left, top, side, false) - climb(field, left, bottom, side, false),
                               climb(field, left + side, bottom, side, true) - climb(field, left, bottom, side, true)};
        *walked += isfinite(strength_of(&square)) != 0;
        if (strength_of(&square) > NOISE_FLOOR * sqrt(side))
            squares[count++] = square;
    }
    return count;
}

/* Each mismatch is kept as a square with one climb, so that one comparison sorts both. */
static double median_mismatch(const square_climb *squares, size_t count, double green_sign) {
    square_climb *mismatches = NEW(square_climb, count);
    for (size_t i = 0; i < count; i++)
        mismatches[i].by_red = squares[i].by_red - green_sign * squares[i].by_green;
    qsort(mismatches, count, sizeof *mismatches, strongest_first);
    double median = strength_of(&mismatches[count / 2]);
    free(mismatches);
    return median;
}

static map_convention judge_squares(const square_climb *squares, size_t count) {
    double lead = 0;
    for (size_t i = 0; i < count; i++) {
        double product = squares[i].by_red * squares[i].by_green;
        lead += (product > 0) - (product < 0);
    }
    /* Four standard deviations of a fair vote: noise alone must not decide. */
    if (count < FEWEST_SQUARES || fabs(lead) < 4 * sqrt((double)count))
        return MAP_UNDECIDED;
    double as_opengl = median_mismatch(squares, count, 1), as_directx = median_mismatch(squares, count, -1);

    return DECISIVE_RATIO * as_opengl < as_directx   ? MAP_OPENGL
           : DECISIVE_RATIO * as_directx < as_opengl ? MAP_DIRECTX
                                                     : MAP_UNDECIDED;
}

static map_convention judge_size(const slope_field *field, int side) {
    size_t most = TEXELS_PER_SIZE / 4 / (size_t)side, walked = 0;
    square_climb *squares = NEW(square_climb, most);
    size_t count = walk_squares(field, side, squares, most, &walked);
    size_t strongest = walked / 10 > 4 * FEWEST_SQUARES ? walked / 10 : 4 * FEWEST_SQUARES;
    qsort(squares, count, sizeof *squares, strongest_first);
    map_convention verdict = judge_squares(squares, count < strongest ? count : strongest);
    free(squares);
    return verdict;
}

map_convention curl_convention(const image *picture, map_encoding encoding) {
    bool said[3] = {false};
    for (int side = 1; side <= LARGEST_SIDE; side *= 2)
        said[judge_size(&(slope_field){picture, encoding}, side)] = true;
    return said[MAP_OPENGL] == said[MAP_DIRECTX] ? MAP_UNDECIDED : said[MAP_OPENGL] ? MAP_OPENGL : MAP_DIRECTX;
}
