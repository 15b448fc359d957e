/* Samples are measured in fixed runs on several threads, and the runs' sums are added in order, so that no figure
 * depends on the machine. Each angle is the atan2 of a cross and a dot product, or a short series where it is small.
 * Percentiles are exact, and come from two counting passes over the angles' bits in place of a sort. */
#include "base/measure/stats.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/vectorize.h"

enum { BLOCK = 64, GRAIN = 16384, HALVES = 1 << 16, HALF_OCTAVES = 1 << 9, RANKS = 3 };

VECTOR_FUNCTION double atan2(double, double); // NOLINT(readability-redundant-declaration)

#define SERIES_REACH 0.05 /* the greatest tangent whose angle a short series gives */

#define EXCLUSION_NAME(id, name) name,
const char *const exclusion_names[EXCLUSION_COUNT] = {"", EXCLUSIONS(EXCLUSION_NAME)};

static const stats no_samples = {.max = -1, .shortest = INFINITY, .longest = -INFINITY};

bool stats_is_valid(const float normal[3]) {
    double squared = dvec3_dot(dvec3_load(normal), dvec3_load(normal));
    return squared > 0 && squared < (double)INFINITY;
}

/* A block's angles, in loops of one length that the compiler vectorises. */
typedef struct {
    double squared[BLOCK]; /* of the measured normal's length */
    float angles[BLOCK];
} angle_block;

FOR_EACH_CPU static void find_angles(const samples *set, size_t first, size_t count, angle_block *restrict out) {
    float padded_got[BLOCK][4], padded_want[BLOCK][3];
    const float *got = set->got[first], *want = set->want[first];
    if (count < BLOCK) {
        got = memcpy(memset(padded_got, 0, sizeof padded_got), got, count * sizeof *padded_got);
        want = memcpy(memset(padded_want, 0, sizeof padded_want), want, count * sizeof *padded_want);
    }
    double sines[BLOCK], cosines[BLOCK];
    int64_t any_large = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        dvec3 a = dvec3_load(got + 4 * i), b = dvec3_load(want + 3 * i);
        sines[i] = dvec3_length(dvec3_cross(a, b));
        cosines[i] = dvec3_dot(a, b);
        out->squared[i] = dvec3_dot(a, a);
    }
    /* Most angles are small, and there the series is exact to a part in 10^11 at a tenth of the cost. */
    for (size_t i = 0; i < BLOCK; i++) {
        double t = sines[i] / cosines[i], s = t * t;
        out->angles[i] = (float)(DEGREES_PER_RADIAN * t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7)))));
        any_large |= sines[i] > SERIES_REACH * cosines[i];
    }
    if (!any_large)
        return;
    float large[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        large[i] = (float)(DEGREES_PER_RADIAN * atan2(sines[i], cosines[i]));
    for (size_t i = 0; i < BLOCK; i++)
        if (sines[i] > SERIES_REACH * cosines[i])
            out->angles[i] = large[i];
}

static void add_figures(stats *total, const stats *part) {
    total->count += part->count;
    total->excluded += part->excluded;
    total->invalid += part->invalid;
    total->over += part->over;
    total->sum += part->sum;
    total->sum_of_squares += part->sum_of_squares;
    total->beyond = fmax(total->beyond, part->beyond);
    total->shortest = fmin(total->shortest, part->shortest);
    total->longest = fmax(total->longest, part->longest);
    for (int i = 0; i < EXCLUSION_COUNT; i++)
        total->excluded_by[i] += part->excluded_by[i];
    for (int i = 0; i < STATS_BINS; i++)
        total->histogram[i] += part->histogram[i];
    if (part->max > total->max) {
        total->max = part->max;
        total->worst = part->worst;
        total->worst_got = part->worst_got;
        total->worst_want = part->worst_want;
        total->worst_position = part->worst_position;
    }
}

typedef struct {
    const samples *set;
    double tolerance;
    float bin_limits[STATS_BINS];
    uint8_t first_bin[HALF_OCTAVES];
    stats *parts;
} measuring;

static uint32_t bits_of(float angle) {
    uint32_t bits;
    memcpy(&bits, &angle, sizeof bits);
    return bits;
}

/* A float's top bits give it to half an octave, which holds one limit at most. */
static void prepare_bins(measuring *job) {
    for (int i = 0; i < STATS_BINS; i++)
        job->bin_limits[i] = i < STATS_BINS - 1 ? (float)(1e-4 * pow(10, i / 4.0)) : INFINITY;
    for (uint32_t top = 0, bin = 0; top < HALF_OCTAVES; top++) {
        while (bin < STATS_BINS - 1 && bits_of(job->bin_limits[bin]) <= top << 22)
            bin++;
        job->first_bin[top] = (uint8_t)bin;
    }
}

static int bin_of(const measuring *job, float angle) {
    int bin = job->first_bin[bits_of(angle) >> 22 & (HALF_OCTAVES - 1)];
    return bin + (angle >= job->bin_limits[bin]);
}

/* Adds a block of scored or excluded samples, in their order, so that the sums do not depend on the processor. */
static void add_block(const measuring *job, size_t first, size_t count, const angle_block *block, stats *part) {
    const samples set = *job->set;
    double sum = part->sum, squares = part->sum_of_squares, beyond = part->beyond, max = part->max;
    double shortest = part->shortest, longest = part->longest, tolerance = job->tolerance;
    size_t over = 0;
    for (size_t k = 0, i = first; k < count; k++, i++) {
        if (set.excluded && set.excluded[i]) {
            part->excluded++;
            part->excluded_by[set.excluded[i]]++;
            set.angles[i] = NAN;
            continue;
        }
        double squared = block->squared[k];
        bool valid = squared > 0 && squared < (double)INFINITY;
        float rounded = set.angles[i] = valid ? block->angles[k] : 180;
        double angle = rounded, excess = set.slack && valid ? angle - set.slack[i] : angle;
        if (!valid)
            part->invalid++;
        over += excess <= tolerance ? 0u : 1u;
        if (excess > beyond)
            beyond = excess;
        sum += angle;
        squares += angle * angle;
        part->histogram[bin_of(job, rounded)]++;
        if (squared < shortest)
            shortest = squared;
        if (squared > longest)
            longest = squared;
        if (angle > max) {
            max = angle;
            part->worst = i;
        }
    }
    part->over += over;
    part->sum = sum;
    part->sum_of_squares = squares;
    part->beyond = beyond;
    part->max = max;
    part->shortest = shortest;
    part->longest = longest;
}

static void measure_range(void *context, size_t begin, size_t end) {
    const measuring *job = context;
    stats part = no_samples;
    for (size_t first = begin; first < end; first += BLOCK) {
        size_t count = end - first < BLOCK ? end - first : BLOCK;
        angle_block block;
        find_angles(job->set, first, count, &block);
        add_block(job, first, count, &block, &part);
    }
    part.count = end - begin - part.excluded;
    part.shortest = sqrt(part.shortest);
    part.longest = sqrt(part.longest);
    job->parts[begin / GRAIN] = part;
}

/* The index at which the counts reach `rank`, which is left with what remains of it there. */
static uint32_t find_rank(const uint32_t *counts, size_t *rank) {
    uint32_t index = 0;
    while (counts[index] < *rank)
        *rank -= counts[index++];
    return index;
}

/* Nearest-rank percentiles without sorting. Floats that are not negative order as their bits do, so two counting
 * passes fix each answer's high and low halves; the NaN of an excluded sample comes after every angle. */
static void select_percentiles(const samples *sets, size_t set_count, stats *figures) {
    static const size_t percents[RANKS] = {50, 95, 99};
    double *const answers[RANKS] = {&figures->p50, &figures->p95, &figures->p99};
    if (!figures->count)
        return;
    uint32_t(*tally)[HALVES] = memory_new(RANKS + 1, sizeof *tally), high[RANKS];
    size_t ranks[RANKS];
    for (const samples *set = sets; set < sets + set_count; set++)
        for (size_t i = 0; i < set->count; i++)
            tally[RANKS][bits_of(set->angles[i]) >> 16]++;
    for (int r = 0; r < RANKS; r++) {
        ranks[r] = (percents[r] * figures->count + 99) / 100;
        high[r] = find_rank(tally[RANKS], &ranks[r]);
    }
    for (const samples *set = sets; set < sets + set_count; set++)
        for (size_t i = 0; i < set->count; i++)
#pragma GCC unroll 3
            for (int r = 0; r < RANKS; r++)
                if (bits_of(set->angles[i]) >> 16 == high[r])
                    tally[r][bits_of(set->angles[i]) % HALVES]++;
    for (int r = 0; r < RANKS; r++) {
        uint32_t bits = high[r] << 16 | find_rank(tally[r], &ranks[r]);
        float angle;
        memcpy(&angle, &bits, sizeof angle);
        *answers[r] = angle;
    }
    free(tally);
}

stats stats_measure(const samples *set, double tolerance) {
    size_t part_count = (set->count + GRAIN - 1) / GRAIN;
    measuring job = {.set = set, .tolerance = tolerance, .parts = NEW(stats, part_count)};
    prepare_bins(&job);
    parallel_for(set->count, GRAIN, measure_range, &job);
    stats figures = no_samples;
    for (size_t i = 0; i < part_count; i++)
        add_figures(&figures, &job.parts[i]);
    free(job.parts);
    if (figures.count) {
        dvec3 got = dvec3_load(set->got[figures.worst]);
        figures.worst_got = stats_is_valid(set->got[figures.worst]) ? dvec3_normalize(got) : got;
        figures.worst_want = dvec3_load(set->want[figures.worst]);
    }
    select_percentiles(set, 1, &figures);
    return figures;
}

stats stats_join(const samples *sets, const stats *each, size_t count) {
    if (count == 1)
        return each[0];
    stats figures = no_samples;
    for (size_t i = 0; i < count; i++)
        add_figures(&figures, &each[i]);
    select_percentiles(sets, count, &figures);
    return figures;
}

/* As in select_percentiles, but a byte at a time, which needs no large tables. */
double stats_percentile(const float *angles, size_t count, size_t percent) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        known += isnan(angles[i]) ? 0u : 1u;
    if (!known)
        return NAN;
    size_t rank = (percent * known + 99) / 100;
    uint32_t bits = 0, mask = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        uint32_t tally[256] = {0};
        for (size_t i = 0; i < count; i++)
            if ((bits_of(angles[i]) & mask) == bits)
                tally[bits_of(angles[i]) >> shift & 255]++;
        bits |= find_rank(tally, &rank) << shift;
        mask |= 255u << shift;
    }
    float angle;
    memcpy(&angle, &bits, sizeof angle);
    return angle;
}

bool stats_figure_is_count(const char *name) {
    return !strcmp(name, "count") || !strcmp(name, "excluded") || !strcmp(name, "invalid");
}

double stats_figure(const stats *figures, const char *name) {
    double count = (double)figures->count;
    const struct {
        const char *name;
        double value;
    } named[] = {{"count", count},
                 {"excluded", (double)figures->excluded},
                 {"invalid", (double)figures->invalid},
                 {"over", (double)figures->over / count},
                 {"mean", figures->sum / count},
                 {"rms", sqrt(figures->sum_of_squares / count)},
                 {"p50", figures->p50},
                 {"p95", figures->p95},
                 {"p99", figures->p99},
                 {"max", figures->max}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (strcmp(named[i].name, name) != 0)
            continue;
        if (stats_figure_is_count(name))
            return named[i].value;
        return figures->count ? number_as_reported(named[i].value) : NAN;
    }
    return NAN;
}

int stats_ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
