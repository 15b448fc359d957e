#include "geometry/image/slope_curl.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "base/memory.h"

enum { LARGEST_SIDE = 16, SQUARES_OF_ONE_TEXEL = 1 << 16, FEWEST_SQUARES = 24 };

/* The median mismatch under one convention must be this many times smaller than under the other. */
#define DECISIVE_RATIO 1.7
#define FIRM_RATIO 2.5

/* Climbs under a few 8-bit steps of slope, 2/255 each, are rounding. */
#define NOISE_FLOOR 0.012

/* Along `length` texels to the right, or up, by the trapezium rule. */
static double climb(const map_texels *map, int x, int y, int length, bool upward) {
    double sum = 0;
    for (int i = 0; i <= length; i++) {
        dvec3 n = map_normal(map, upward ? x : x + i, upward ? y - i : y);
        if (!(n.z > 0.15))
            return NAN;
        sum -= (i == 0 || i == length ? 0.5 : 1) * (upward ? n.y : n.x) / n.z;
    }
    return sum;
}

curl_square curl_square_at(const map_texels *map, int left, int top, int side) {
    int bottom = top + side;
    return (curl_square){(uint16_t)(left + side / 2), (uint16_t)(top + side / 2), (uint16_t)side,
                         (float)(climb(map, left, top, side, false) - climb(map, left, bottom, side, false)),
                         (float)(climb(map, left + side, bottom, side, true) - climb(map, left, bottom, side, true))};
}

float curl_strength(const curl_square *square) { return fabsf(square->by_red) + fabsf(square->by_green); }

bool curl_is_above_noise(const curl_square *square) {
    return (double)curl_strength(square) > NOISE_FLOOR * sqrt(square->side);
}

static int strongest_first(const void *a, const void *b) {
    return (curl_strength(a) < curl_strength(b)) - (curl_strength(a) > curl_strength(b));
}

curl_square *curl_sample(const map_texels *map, size_t *count) {
    curl_square *squares = NEW(curl_square, 2 * SQUARES_OF_ONE_TEXEL), *next = squares;
    for (int side = 1; side <= LARGEST_SIDE; side *= 2) {
        size_t across = (size_t)((map->picture->width - 1) / side);
        size_t total = across * (size_t)((map->picture->height - 1) / side);
        curl_square *first = next;
        for (size_t i = 0; i < total && i < SQUARES_OF_ONE_TEXEL / (size_t)side; i++) {
            size_t index = pick_scattered(i, total);
            *next = curl_square_at(map, (int)(index % across) * side, (int)(index / across) * side, side);
            next += isfinite(curl_strength(next)) != 0;
        }
        qsort(first, (size_t)(next - first), sizeof *first, strongest_first);
    }
    *count = (size_t)(next - squares);
    return squares;
}

double curl_vote(const curl_square *square) {
    double red = square->by_red, green = square->by_green;
    return curl_is_above_noise(square) ? 2 * red * green / (red * red + green * green) : 0;
}

/* Each mismatch is kept as a square with one climb, so that one comparison sorts both. */
static double median_mismatch(const curl_square *squares, size_t count, float green_sign) {
    curl_square *mismatches = NEW(curl_square, count);
    for (size_t i = 0; i < count; i++)
        mismatches[i].by_red = squares[i].by_red - green_sign * squares[i].by_green;
    qsort(mismatches, count, sizeof *mismatches, strongest_first);
    double median = curl_strength(&mismatches[count / 2]);
    free(mismatches);
    return median;
}

/* Of the strongest tenth of squares of one size. */
typedef struct {
    size_t count;
    double lead; /* OpenGL's votes less DirectX's; 0 if chance could give as much */
} size_vote;

static size_vote vote_of_size(const curl_square *squares, size_t walked) {
    size_t most = walked / 10 > 4 * FEWEST_SQUARES ? walked / 10 : 4 * FEWEST_SQUARES, count = 0;
    double lead = 0;
    for (; count < walked && count < most && curl_is_above_noise(&squares[count]); count++)
        lead += (curl_vote(&squares[count]) > 0) - (curl_vote(&squares[count]) < 0);
    /* Four standard deviations of a fair vote: noise alone must not decide. */
    return (size_vote){count, count < FEWEST_SQUARES || fabs(lead) < 4 * sqrt((double)count) ? 0 : lead};
}

static size_t end_of_size(const curl_square *squares, size_t count, size_t first) {
    size_t end = first;
    while (end < count && squares[end].side == squares[first].side)
        end++;
    return end;
}

static green_verdict judge_size(const curl_square *squares, size_t walked) {
    const size_vote vote = vote_of_size(squares, walked);
    if (vote.lead == 0)
        return (green_verdict){0};
    float sign = vote.lead > 0 ? 1 : -1;
    double ratio = median_mismatch(squares, vote.count, -sign) / median_mismatch(squares, vote.count, sign);
    if (!(ratio > DECISIVE_RATIO))
        return (green_verdict){0};
    return (green_verdict){vote.lead > 0 ? MAP_OPENGL : MAP_DIRECTX, ratio > FIRM_RATIO};
}

green_verdict curl_judge(const curl_square *squares, size_t count) {
    int said[MAP_CONVENTION_COUNT] = {0};
    bool firm = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = end_of_size(squares, count, first);
        green_verdict verdict = judge_size(squares + first, end - first);
        said[verdict.convention]++;
        firm |= verdict.firm;
    }
    map_convention leading = said[MAP_OPENGL] > said[MAP_DIRECTX] ? MAP_OPENGL : MAP_DIRECTX;
    int against = said[map_opposite(leading)];
    /* One size may dissent where a filter has taken out the relief that it sees. */
    if (!said[leading] || said[leading] < 3 * against)
        return (green_verdict){0};
    return (green_verdict){leading, firm && said[leading] >= 2 && !against};
}

/* Seams and creases along the axes mismatch as much under either convention, but the rest still votes. */
map_convention curl_favoured(const curl_square *squares, size_t count) {
    int said[MAP_CONVENTION_COUNT] = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = end_of_size(squares, count, first);
        const size_vote vote = vote_of_size(squares + first, end - first);
        if (vote.lead != 0)
            said[vote.lead > 0 ? MAP_OPENGL : MAP_DIRECTX]++;
    }
    if (said[MAP_OPENGL] == said[MAP_DIRECTX])
        return MAP_UNDECIDED;
    return said[MAP_OPENGL] > said[MAP_DIRECTX] ? MAP_OPENGL : MAP_DIRECTX;
}
