/* Everything is measured on a sample of the texels, without the background. The encoding is the one under which most of
 * them are unit vectors. The decoded vectors then say what the image is: a tangent-space map gathers round +Z, and an
 * object-space map is unit in many directions. If one colour that is no normal is common, the measuring is done again
 * with that colour as background, and kept if the rest is then a tangent-space map. */
#include "geometry/image/map_statistics.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "base/measure/stats.h"
#include "base/memory.h"
#include "geometry/image/normal_texel.h"

enum { MOST_SAMPLES = 1 << 16 };

/* Cells of a grid of directions: those of a box, and more than the shades of one colour fill. */
enum { FEWEST_DIRECTIONS = 5, EVIDENT_DIRECTIONS = 40 };

const char *const map_convention_ids[MAP_CONVENTION_COUNT] = {"undecided", "opengl", "directx"};
const char *const map_convention_titles[MAP_CONVENTION_COUNT] = {"undecided", "OpenGL (green up)",
                                                                 "DirectX (green down)"};

/* How far JPEG and dithering move a flat colour. */
#define BACKGROUND_SPREAD 0.1

static bool map_is_background(const map_decoding *decoding, dvec3 color) {
    return !(dvec3_length(color) > 0.1 && fabs(color.x - color.y) + fabs(color.y - color.z) > 0.04 &&
             dvec3_distance(color, decoding->background) > BACKGROUND_SPREAD);
}

dvec3 map_decode(dvec3 color, map_encoding encoding) {
    switch (encoding) {
    case MAP_SIGNED: return color;
    case MAP_SRGB_ENCODED: return normal_texel_unpack(normal_texel_from_srgb(color));
    case MAP_SRGB_DECODED: return normal_texel_unpack(normal_texel_to_srgb(color));
    default: break;
    }
    const dvec3 n = normal_texel_unpack(color);
    return encoding == MAP_TWO_CHANNEL ? normal_texel_with_z(n) : n;
}

dvec3 map_normal(const map_texels *map, int x, int y) {
    dvec3 color = normal_texel_color(map->picture, x, y);
    if (map_is_background(&map->decoding, color))
        return (dvec3){NAN, NAN, NAN};
    dvec3 n = map_decode(color, map->decoding.encoding);
    if (map->decoding.red_and_green_swapped)
        n = (dvec3){n.y, n.x, n.z};
    return (dvec3){map->decoding.red_reversed ? -n.x : n.x, n.y, n.z};
}

enum { TILES = 4 }; /* across and down */

typedef struct {
    dvec3 *colors;  /* of the samples that are not background */
    uint8_t *tiles; /* in which of the image's tiles each lies */
    double *values; /* room for one each */
    size_t count, grey, tried;
} texel_sample;

static texel_sample sample_texels(const image *picture, const map_decoding *decoding) {
    size_t width = (size_t)picture->width, total = width * (size_t)picture->height;
    size_t tried = total < MOST_SAMPLES ? total : MOST_SAMPLES;
    texel_sample sample = {NEW(dvec3, tried), NEW(uint8_t, tried), NEW(double, tried), .tried = tried};
    for (size_t i = 0; i < tried; i++) {
        size_t texel = pick_scattered(i, total);
        dvec3 color = normal_texel_color(picture, (int)(texel % width), (int)(texel / width));
        sample.tiles[sample.count] = (uint8_t)(TILES * (TILES * texel / total) + TILES * (texel % width) / width);
        if (!map_is_background(decoding, color) && dvec3_is_finite(color))
            sample.colors[sample.count++] = color;
        else
            sample.grey += dvec3_distance(color, decoding->background) > BACKGROUND_SPREAD && dvec3_length(color) > 0.1;
    }
    return sample;
}

static double percentile(const texel_sample *sample, size_t percent) {
    qsort(sample->values, sample->count, sizeof *sample->values, stats_ascending);
    return sample->values[sample->count * percent / 100];
}

static double share_near_unit(const texel_sample *sample, map_encoding encoding, double tolerance) {
    size_t near = 0;
    for (size_t i = 0; i < sample->count; i++)
        near += fabs(dvec3_length(map_decode(sample->colors[i], encoding)) - 1) < tolerance;
    return (double)near / (double)sample->count;
}

static dvec3 mean_normal(const texel_sample *sample, map_encoding encoding) {
    dvec3 sum = {0, 0, 0};
    for (size_t i = 0; i < sample->count; i++)
        sum = dvec3_add(sum, map_decode(sample->colors[i], encoding));
    return dvec3_scale(sum, 1 / (double)sample->count);
}

/* As it does in shades of yellow, which have no blue either. */
static bool red_follows_green(const texel_sample *sample) {
    double together = 0, apart = 0;
    for (size_t i = 0; i < sample->count; i++) {
        dvec3 n = normal_texel_unpack(sample->colors[i]);
        together += fabs(n.x + n.y);
        apart += fabs(n.x - n.y);
    }
    return together > 2 * apart + 0.05 * (double)sample->count;
}

/* Whether blue is nearer to holding -z than to being empty. A flat map looks the same either way. */
static bool holds_reversed_blue(const texel_sample *sample) {
    double if_reversed = 0, if_empty = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const dvec3 n = normal_texel_unpack(sample->colors[i]);
        if_reversed += fabs(n.z + normal_texel_with_z(n).z);
        if_empty += fabs(n.z + 1);
    }
    return if_reversed < if_empty;
}

/* A curve is blamed only if undoing it gives unit vectors: a map that was scaled down is merely short. */
static map_encoding choose_encoding(const image *picture, const texel_sample *sample) {
    if (normal_texel_is_signed(picture))
        return MAP_SIGNED;
    dvec3 mean = mean_normal(sample, MAP_PLAIN);
    const bool points_back =
        mean.z < -0.98 || (mean.z < -0.5 && share_near_unit(sample, MAP_PLAIN, FAR_FROM_UNIT) > 0.6);
    if (points_back && hypot(mean.x, mean.y) < 0.2 && !red_follows_green(sample))
        return MAP_TWO_CHANNEL;
    double as_stored = share_near_unit(sample, MAP_PLAIN, NEARLY_UNIT);
    for (map_encoding curve = MAP_SRGB_ENCODED; as_stored < 0.5 && curve <= MAP_SRGB_DECODED; curve++) {
        dvec3 undone = mean_normal(sample, curve);
        /* Or nearly so, if it also brings a map that leans as one back upright. */
        bool righted = hypot(mean.x, mean.y) > 0.4 && hypot(undone.x, undone.y) < 0.1 && undone.z > 0.5;
        if (share_near_unit(sample, curve, righted ? FAR_FROM_UNIT : NEARLY_UNIT) > (righted ? 0.6 : 0.9))
            return curve;
    }
    return MAP_PLAIN;
}

/* A flat colour can be a unit vector by chance; a map of an object has many directions. */
static size_t count_directions(const texel_sample *sample, map_encoding encoding) {
    enum { STEPS = 16 };
    size_t bins[STEPS][STEPS][STEPS] = {{{0}}}, filled = 0;
    for (size_t i = 0; i < sample->count; i++) {
        dvec3 n = map_decode(sample->colors[i], encoding), at = dvec3_scale(normal_texel_pack(n), STEPS - 1);
        if (fabs(dvec3_length(n) - 1) < NEARLY_UNIT)
            filled += bins[(int)at.x][(int)at.y][(int)at.z]++ == sample->count / 1000;
    }
    return filled;
}

static map_content classify(const texel_sample *sample, map_encoding encoding) {
    size_t behind = 0, flat = 0;
    for (size_t i = 0; i < sample->count; i++) {
        dvec3 n = map_decode(sample->colors[i], encoding);
        behind += n.z < -0.1;
        flat += dvec3_distance(n, (dvec3){0, 0, 1}) < 0.05;
    }
    dvec3 mean = mean_normal(sample, encoding);
    /* Some tools store z from 0 to 1, which puts steep texels behind. */
    if ((10 * behind < sample->count || 2 * flat > sample->count) && mean.z > 0.25 &&
        dvec3_angle(mean, (dvec3){0, 0, 1}) < 25)
        return MAP_TANGENT_SPACE;
    return share_near_unit(sample, encoding, NEARLY_UNIT) > 0.8 &&
                   count_directions(sample, encoding) >= FEWEST_DIRECTIONS
               ? MAP_OBJECT_SPACE
               : MAP_COLORS;
}

static double steep_component(const texel_sample *sample, map_encoding encoding, dvec3 axis) {
    for (size_t i = 0; i < sample->count; i++)
        sample->values[i] = fmax(fabs(dvec3_dot(dvec3_normalize(map_decode(sample->colors[i], encoding)), axis)), 0);
    return percentile(sample, 99);
}

/* The standard error of the mean of `values`, from how much that differs between the parts of the image. */
static double error_of_mean(const texel_sample *sample, double mean) {
    double sums[TILES * TILES] = {0}, squares = 0;
    for (size_t i = 0; i < sample->count; i++)
        sums[sample->tiles[i]] += (sample->values[i] - mean) / (double)sample->count;
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        squares += sums[i] * sums[i];
    return sqrt(squares);
}

/* Shingles move the median, a few steep bevels the mean, and a broad hill both, in part of the image. An offset moves
 * both everywhere, or gives a third of the texels one value. */
static double lean_along(const texel_sample *sample, map_encoding encoding, dvec3 axis) {
    for (size_t i = 0; i < sample->count; i++)
        sample->values[i] = dvec3_dot(map_decode(sample->colors[i], encoding), axis);
    const double mean = dvec3_dot(mean_normal(sample, encoding), axis), by_chance = 3 * error_of_mean(sample, mean);
    const double median = percentile(sample, 50);
    size_t flat = 0;
    for (size_t i = 0; i < sample->count; i++)
        flat += fabs(sample->values[i] - median) < 1.5 / 127.5;
    if (median * mean <= 0 || (fabs(mean) < by_chance && 3 * flat < sample->count))
        return 0;
    return fabs(median) < fabs(mean) ? median : mean;
}

static void measure(const texel_sample *sample, map_statistics *statistics) {
    statistics->off_unit = 1 - share_near_unit(sample, statistics->decoding.encoding, FAR_FROM_UNIT);
    for (size_t i = 0; i < sample->count; i++)
        sample->values[i] = dvec3_length(map_decode(sample->colors[i], statistics->decoding.encoding));
    statistics->median_length = percentile(sample, 50);
    for (size_t i = 0; i < sample->count; i++)
        sample->values[i] = dvec3_angle(map_decode(sample->colors[i], statistics->decoding.encoding),
                                        map_decode(sample->colors[i], MAP_PLAIN));
    statistics->misread_degrees = percentile(sample, 50);
    statistics->blue_reversed = statistics->decoding.encoding == MAP_TWO_CHANNEL && holds_reversed_blue(sample);
    statistics->lean = (dvec2){lean_along(sample, statistics->decoding.encoding, (dvec3){1, 0, 0}),
                               lean_along(sample, statistics->decoding.encoding, (dvec3){0, 1, 0})};
    statistics->steep = (dvec2){steep_component(sample, statistics->decoding.encoding, (dvec3){1, 0, 0}),
                                steep_component(sample, statistics->decoding.encoding, (dvec3){0, 1, 0})};
}

/* The commonest colour that is no plain normal, if a fiftieth of the samples have it; else black. */
static dvec3 commonest_color(const texel_sample *sample) {
    enum { STEPS = 8 };
    dvec3 sums[STEPS * STEPS * STEPS] = {{0}};
    size_t counts[STEPS * STEPS * STEPS] = {0}, best = 0;
    for (size_t i = 0; i < sample->count; i++) {
        dvec3 color = sample->colors[i], n = normal_texel_unpack(color);
        if (n.z > 0.2 && fabs(dvec3_length(n) - 1) < FAR_FROM_UNIT)
            continue;
        dvec3 at = dvec3_scale(dvec3_max(dvec3_min(color, (dvec3){1, 1, 1}), (dvec3){0, 0, 0}), STEPS - 0.5);
        size_t cell = ((size_t)at.x * STEPS + (size_t)at.y) * STEPS + (size_t)at.z;
        sums[cell] = dvec3_add(sums[cell], color);
        if (++counts[cell] > counts[best])
            best = cell;
    }
    return 50 * counts[best] > sample->tried ? dvec3_scale(sums[best], 1 / (double)counts[best]) : (dvec3){0, 0, 0};
}

static void classify_sample(const image *picture, const texel_sample *sample, map_statistics *statistics) {
    double texels = (double)picture->width * picture->height;
    statistics->content = MAP_GREY;
    statistics->texels = (size_t)texels;
    if (20 * sample->count <= sample->grey)
        return;
    map_encoding encoding = statistics->decoding.encoding = choose_encoding(picture, sample);
    statistics->texels = (size_t)(texels * (double)sample->count / (double)sample->tried);
    statistics->content = classify(sample, encoding);
    double lean = dvec3_angle(mean_normal(sample, encoding), (dvec3){0, 0, 1});
    bool unit = share_near_unit(sample, encoding, NEARLY_UNIT) > 0.8;
    statistics->upright = lean < 12;
    statistics->evident =
        statistics->content == MAP_OBJECT_SPACE ? count_directions(sample, encoding) >= EVIDENT_DIRECTIONS
        : encoding == MAP_TWO_CHANNEL
            ? lean < 3
            : lean < 3 || (unit && lean < 6) || (unit && count_directions(sample, encoding) >= EVIDENT_DIRECTIONS);
    measure(sample, statistics);
}

static map_statistics measure_on(const image *picture, dvec3 background, dvec3 *commonest) {
    map_statistics statistics = {.decoding.background = background};
    texel_sample sample = sample_texels(picture, &statistics.decoding);
    classify_sample(picture, &sample, &statistics);
    *commonest = commonest_color(&sample);
    free(sample.colors);
    free(sample.tiles);
    free(sample.values);
    return statistics;
}

/* A common colour is background if the rest is a tangent-space map in which that colour is no normal. */
map_statistics map_statistics_of(const image *picture) {
    dvec3 commonest, unused;
    map_statistics plain = measure_on(picture, (dvec3){0, 0, 0}, &commonest);
    if (dvec3_length(commonest) == 0 || plain.decoding.encoding == MAP_SIGNED)
        return plain;
    map_statistics rest = measure_on(picture, commonest, &unused);
    dvec3 n = map_decode(commonest, rest.decoding.encoding);
    bool is_normal = n.z > 0.2 && (fabs(dvec3_length(n) - 1) < FAR_FROM_UNIT || dvec3_angle(n, (dvec3){0, 0, 1}) < 25);
    bool is_map = rest.content == MAP_TANGENT_SPACE && rest.upright && 50 * rest.texels > plain.texels;
    return is_map && !is_normal && (rest.off_unit < 0.5 || plain.content == MAP_TANGENT_SPACE) ? rest : plain;
}

static double flip_degrees(double component, double strength) {
    return 2 * DEGREES_PER_RADIAN * atan2(strength * component, sqrt(fmax(1 - component * component, 0)));
}

double map_flip_degrees(const map_statistics *statistics, double strength) {
    return flip_degrees(statistics->steep.y, strength);
}

double map_red_flip_degrees(const map_statistics *statistics) { return flip_degrees(statistics->steep.x, 1); }

double map_either_flip_degrees(const map_statistics *statistics) {
    return flip_degrees(fmax(statistics->steep.x, statistics->steep.y), 1);
}
