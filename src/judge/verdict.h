/* From a variant's figures and causes to its status. */
#pragma once

#include "measure/stats.h"
#include "scene/scene.h"

/* From best to worst. */
typedef enum { VERDICT_PASS, VERDICT_INCONCLUSIVE, VERDICT_FAIL } verdict;

extern const char *const verdict_names[VERDICT_FAIL + 1];

static inline verdict verdict_worse(verdict a, verdict b) { return a > b ? a : b; }

/* Either level is NULL if it was not measured. */
typedef struct {
    const char *name;
    const stats *vertex, *pixel;
} levels;

typedef struct {
    levels figures;
    bool judged_at_pixels;
    const char *reference;
} object_outcome;

/* All that was found about a variant. Everything is borrowed. */
typedef struct {
    levels figures; /* of all objects together */
    const object_outcome *objects;
    size_t object_count;
    double tolerance;
    double shadow_differs; /* NaN with no shadow */
    json_t *causes, *notes;
    const char *doubt; /* a reason to distrust the reference, which voids a failure too; or NULL */
    const char *gap;   /* a reason why a pass would say nothing; or NULL */
} variant_outcome;

/* Holds the outcome to the expectations, and writes both into the report's variant. */
verdict verdict_judge(const variant_outcome *found, const expectation *expectations, size_t count, json_t *variant);
