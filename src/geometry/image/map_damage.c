/* JPEG and the BC formats compress square blocks, each by itself. The errors in two blocks have nothing to do with each
 * other, so the normal jumps further between neighbouring texels across a block's edge than inside a block. The excess
 * in the mean square of that jump is twice the variance of the error. Error that varies inside a block adds to both,
 * and is not seen: against the originals of 47 public maps, the figure is about half of the truth.
 *
 * Too few bits leave the values of a channel on a lattice, and rounding to a step s has a variance of s s / 12. */
#include "geometry/image/map_damage.h"

#include <stdlib.h>

#include "base/measure/stats.h"
#include "base/memory.h"

enum { MOST_LINES = 256, JPEG_BLOCK = 8, BC_BLOCK = 4, FEWEST_BLOCKS = 8 };

/* In levels of 255. Finer steps do under a degree. Coarser ones are those of a drawn map with a few facets. */
enum { FINEST_STEP = 4, FOUR_BIT_STEP = 17, COARSEST_STEP = 64, FEWEST_LEVELS = 4 };

/* Of the jumps inside a block. On a grainy map, chance gives half of it. */
#define LEAST_EXCESS 0.05

/* For each column, or with `by_rows` each row, the mean square of the jump in x and y from the one before. */
static double *mean_jumps(const map_texels *map, bool by_rows, int length, int lines) {
    double *jumps = NEW(double, (size_t)length);
    const int taken = lines < MOST_LINES ? lines : MOST_LINES;
    for (int i = 0; i < taken; i++) {
        const int line = i * lines / taken;
        dvec3 before = {NAN, NAN, NAN};
        for (int at = 0; at < length; at++) {
            const dvec3 n = map_normal(map, by_rows ? line : at, by_rows ? at : line), jump = dvec3_sub(n, before);
            if (dvec3_is_finite(jump))
                jumps[at] += (jump.x * jump.x + jump.y * jump.y) / taken;
            before = n;
        }
    }
    return jumps;
}

/* The median leaves out the map's own edges, which may lie on a grid too, but on a wider one. */
static double median_at_phase(const double *jumps, int length, int side, int phase) {
    float *chosen = NEW(float, (size_t)(length / side + 1));
    size_t count = 0;
    for (int at = side + phase; at < length; at += side)
        chosen[count++] = (float)jumps[at];
    const double median = stats_percentile(chosen, count, 50);
    free(chosen);
    return median;
}

/* A fine weave repeats with the blocks too, but then the places inside a block differ as much among themselves. */
static double excess_at_edges(const double *jumps, int length, int side) {
    if (length < FEWEST_BLOCKS * side)
        return 0;
    double sum = 0, least = INFINITY, most = 0;
    for (int phase = 1; phase < side; phase++) {
        const double inside = median_at_phase(jumps, length, side, phase);
        sum += inside;
        least = fmin(least, inside);
        most = fmax(most, inside);
    }
    const double excess = median_at_phase(jumps, length, side, 0) - sum / (side - 1);
    return excess > most - least && excess > LEAST_EXCESS * most ? excess : 0;
}

static map_damage damage_by_blocks(const map_texels *map) {
    const int width = map->picture->width, height = map->picture->height;
    double *across = mean_jumps(map, false, width, height), *down = mean_jumps(map, true, height, width);
    map_damage worst = {0};
    for (int side = BC_BLOCK; side <= JPEG_BLOCK; side *= 2) {
        const double excess = (excess_at_edges(across, width, side) + excess_at_edges(down, height, side)) / 2;
        const double degrees = DEGREES_PER_RADIAN * sqrt(excess / 2);
        if (degrees > worst.degrees)
            worst = (map_damage){degrees, .block_side = side};
    }
    free(across);
    free(down);
    return worst;
}

static void find_used_levels(const map_texels *map, int channel, bool used[256]) {
    const image *picture = map->picture;
    for (int y = 0; y < picture->height; y += 1 + picture->height / MOST_LINES)
        for (int x = 0; x < picture->width; x++)
            if (!isnan(map_normal(map, x, y).x))
                used[lrint(255 * fmin(fmax((double)image_value(picture, x, y, channel), 0), 1))] = true;
}

/* The step of the lattice on which a channel's values lie, in levels of 255; 0 if there is none. */
static int lattice_step(const map_texels *map, int channel) {
    bool used[256] = {false};
    find_used_levels(map, channel, used);
    int gaps[256], count = 0, step = 256;
    for (int level = 0, before = -1; level < 256; level++) {
        if (!used[level])
            continue;
        if (before >= 0)
            gaps[count++] = level - before;
        before = level;
    }
    for (int i = 0; i < count; i++)
        if (gaps[i] < step)
            step = gaps[i];
    /* A lattice that spans 0 to 255 has steps of two lengths. */
    for (int i = 0; i < count; i++)
        if (gaps[i] % step > gaps[i] / step)
            return 0;
    const bool may_be_drawn = count + 1 < FEWEST_LEVELS && step > FOUR_BIT_STEP && (used[127] || used[128]);
    return step < FINEST_STEP || step > COARSEST_STEP || may_be_drawn ? 0 : step;
}

static map_damage damage_by_rounding(const map_texels *map) {
    if (map->decoding.encoding == MAP_SIGNED)
        return (map_damage){0};
    const int red = lattice_step(map, 0), green = lattice_step(map, 1), coarser = red > green ? red : green;
    if (!coarser)
        return (map_damage){0};
    return (map_damage){DEGREES_PER_RADIAN * hypot(red, green) / 127.5 / sqrt(12), .levels = 255 / coarser + 1};
}

map_damage map_damage_of(const map_texels *map) {
    const map_damage blocks = damage_by_blocks(map), rounding = damage_by_rounding(map);
    return blocks.degrees > rounding.degrees ? blocks : rounding;
}
