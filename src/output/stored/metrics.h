/* The numbers that a stored reference keeps of a result, and when two sets of them differ. */
#pragma once

#include "output/stored/stored.h"

typedef enum { METRIC_ANGLE, METRIC_EXACT_COUNT, METRIC_SAMPLE_COUNT, METRIC_PIXEL_SHARE } metric_kind;

typedef struct {
    const char *name;          /* as in an expectation, such as "vertex.mean" */
    const char *group, *field; /* its two halves */
    metric_kind kind;
} metric;

enum { METRIC_COUNT = 9 };
extern const metric kept_metrics[METRIC_COUNT];

typedef struct {
    const char *name;
    double figures[METRIC_COUNT]; /* NaN where there is none */
    const char **causes;          /* their ids, sorted and without repeats */
    size_t cause_count;
    const char *pictures[VIEW_COUNT]; /* file names without a folder; NULL where there is none */
} variant_metrics;

typedef struct {
    LIST(variant_metrics) variants;
    arena pool;
} result_metrics;

/* It names the pictures of those `views` that the result has, and borrows its strings from the result. */
result_metrics metrics_extract(const check_result *result, unsigned views);

/* NULL if there is none of that name. */
const variant_metrics *metrics_variant(const result_metrics *metrics, const char *name);

/* Adds to the result a change for each variant or figure that differs, and a note for each variant whose causes do. */
void metrics_compare(const result_metrics *before, const result_metrics *after, const stored_tolerances *tolerances,
                     check_result *result);

void metrics_free(result_metrics *metrics);
