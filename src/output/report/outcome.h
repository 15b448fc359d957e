/* Results in brief: a word and a line for each, and counts for all. Strings are as in wording.h. */
#pragma once

#include "output/report/wording.h"

/* In the order in which people want to see them. */
typedef enum {
    OUTCOME_ERROR,
    OUTCOME_FAIL,
    OUTCOME_INCONCLUSIVE,
    OUTCOME_WARNING,
    OUTCOME_KNOWN,
    OUTCOME_PASS,
    OUTCOME_DRAWN,
    OUTCOME_COUNT
} outcome;

typedef struct {
    const char *word, *sign, *emoji;
} outcome_look;
extern const outcome_look outcome_looks[OUTCOME_COUNT];

/* Of the report itself, a result or a variant: its status, but a pass may have warnings, have judged nothing, or
 * owe it to a baseline. */
outcome outcome_of(const json_t *report, const json_t *judged);

/* What decided a result, in a few words: "skewed, mirrored: world-matrix". It may be "". */
const char *outcome_reason(arena *pool, const json_t *report, const json_t *result);

/* Why a result fails though none of its variants or findings does, as a sentence; otherwise "". */
const char *outcome_outside_reason(arena *pool, const json_t *report, const json_t *result);

/* The greatest angle among the variants that decided it, or NaN. */
double outcome_degrees(const json_t *result);

/* The ids of a result's findings, and of its causes that were not expected, each once: id -> severity. To decref. */
json_t *outcome_kinds(const json_t *result);

typedef struct {
    const char *id, *severity; /* "error", "warning" or "info": an id has an entry for each */
    size_t results;            /* in which that is its gravest */
} kind_count;
typedef LIST(kind_count) kind_counts;

/* Gravest first, then commonest. free(list.items). */
kind_counts outcome_count_kinds(arena *pool, const json_t *report);

/* Those of them that are errors or warnings; none where a single result, or a sweep's table, says it all. */
kind_counts outcome_summary(arena *pool, const json_t *report);

/* "in 14 inputs, at 31 places" */
const char *outcome_spread(arena *pool, const json_t *report, const kind_count *kind);

/* What a result is counted as: its status, or "known". */
const char *outcome_status(const json_t *result);

/* "3 passed, 1 failed, 4 left out"; and the same followed by ", with 2 warnings". */
const char *outcome_count_statuses(arena *pool, const json_t *report);
const char *outcome_tally(arena *pool, const json_t *report);

/* What belongs to no result: the draws that were skipped, the baseline. free(list.items). */
remark_list outcome_remarks(arena *pool, const json_t *report);
