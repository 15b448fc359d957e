/* The report in words, so that every format says the same thing. The strings are plain text, not yet escaped, and
 * live as long as both `pool` and the report. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* X(id, heading, whether it holds numbers) */
#define VARIANT_COLUMNS(X)                                                                                             \
    X(NAME, "variant", false)                                                                                          \
    X(METHOD, "method", false)                                                                                         \
    X(SAMPLES, "at", false)                                                                                            \
    X(MEAN, "mean", true)                                                                                              \
    X(P99, "p99", true)                                                                                                \
    X(MAX, "max", true)                                                                                                \
    X(OVER, "over", true)                                                                                              \
    X(CAUSE, "cause", false)

#define COLUMN_CONSTANT(id, heading, numeric) COLUMN_##id,
typedef enum { VARIANT_COLUMNS(COLUMN_CONSTANT) COLUMN_COUNT } variant_column;
#undef COLUMN_CONSTANT

extern const char *const wording_headings[COLUMN_COUNT];
extern const bool wording_is_numeric[COLUMN_COUNT];

/* A variant as a row of a table; cells with nothing to say are "". */
typedef struct {
    const char *cells[COLUMN_COUNT];
} variant_row;

variant_row wording_row(arena *pool, const json_t *variant);

/* The set of columns in which some variant of the result has something to say. */
unsigned wording_columns(arena *pool, const json_t *result);

/* A labelled sentence: "failed", "cause", "fix", "worst", "note"... */
typedef struct {
    const char *label, *text;
} remark;
typedef LIST(remark) remark_list;

/* What went wrong in a variant, why, where, and what to do; then its notes. Empty if all is well. free(list.items). */
remark_list wording_remarks(arena *pool, const json_t *variant);

/* The same for what belongs to no variant or finding: its stored reference, its green convention. Not its message. */
remark_list wording_result_remarks(arena *pool, const json_t *result);

/* "vertex" or "pixel": the figures that the variant was judged by. */
const char *wording_judged_at(const json_t *variant);

/* A number, string or list as it would be typed. */
const char *wording_value(arena *pool, const json_t *value);

/* "expected vertex.max < 1, but it is 33.085" */
const char *wording_failed_check(arena *pool, const json_t *check);

/* "flat: its shaded picture has changed..." for an item of `stored.changes`. */
const char *wording_change(arena *pool, const json_t *change);

/* The result's name, and in a sweep its value: "sea, time = 1.5". */
const char *wording_result_name(arena *pool, const json_t *report, const json_t *result);

/* "forward: 0.001 (mean 0.0085°)" for an item of `sweep.best`. */
const char *wording_best_step(arena *pool, const json_t *best);

/* "3 passed, 1 failed, with 2 warnings" */
const char *wording_tally(arena *pool, const json_t *report);
