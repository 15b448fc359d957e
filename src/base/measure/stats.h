/* Angles between measured and reference normals, and their statistics. Angles are in degrees. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/vec.h"

/* Why a sample has no trustworthy reference. */
#define EXCLUSIONS(X)                                                                                                  \
    X(CREASE, "crease") X(TEAR, "tear") X(SINGULAR, "singular") X(MISMATCH, "mismatch") X(DISCARDED, "discarded")

#define EXCLUSION_CONSTANT(id, name) EXCLUDED_##id,
typedef enum { EXCLUDED_NOT, EXCLUSIONS(EXCLUSION_CONSTANT) EXCLUSION_COUNT } exclusion;
#undef EXCLUSION_CONSTANT

extern const char *const exclusion_names[EXCLUSION_COUNT];

/* Bin 0 holds angles under 0.0001, bin k those under 0.0001 x 10^(k/4); the last one reaches 180. */
enum { STATS_BINS = 27 };

/* Parallel arrays of `count` samples, owned by the caller. */
typedef struct {
    size_t count;
    const float (*got)[4];   /* x, y, z of any length; the fourth value is ignored */
    const float (*want)[3];  /* unit */
    const uint8_t *excluded; /* an `exclusion` each; may be NULL */
    float *angles;           /* written by stats_measure: NaN where excluded, 180 where invalid */
    const float *slack;      /* degrees that each may be off beyond the tolerance; may be NULL */
} samples;

typedef struct {
    size_t count, excluded, invalid, over, excluded_by[EXCLUSION_COUNT], histogram[STATS_BINS];
    double sum, sum_of_squares, p50, p95, p99, max, shortest, longest;
    double beyond; /* the greatest angle less its slack */
    size_t worst;  /* the first sample with the greatest angle */
    dvec3 worst_got, worst_want;
    dvec3 worst_position; /* for the caller to fill in */
} stats;

/* Whether a normal has a direction: finite, and not zero. */
bool stats_is_valid(const float normal[3]);

/* Fills `set->angles`. The result is the same on any number of threads. */
stats stats_measure(const samples *set, double tolerance);

/* The statistics of several sets together, from their own. */
stats stats_join(const samples *sets, const stats *each, size_t count);

/* Of `count` angles, of which those that are NaN are left out. NaN if all are. */
double stats_percentile(const float *angles, size_t count, size_t percent);

/* A figure by its name in the report, such as "mean" or "invalid", and rounded as it is there, so that a reader of the
 * report comes to the same verdict. NaN if there is none: with no scored sample there are only the counts. */
double stats_figure(const stats *figures, const char *name);

/* Whether that figure is a number of samples. */
bool stats_figure_is_count(const char *name);

/* For qsort, on doubles. */
int stats_ascending(const void *a, const void *b);
