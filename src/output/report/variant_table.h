/* The table of variants, as the terminal, Markdown and the page all show it. Everything lives in `pool`. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* X(id, heading, whether it holds numbers) */
#define VARIANT_COLUMNS(X)                                                                                             \
    X(VALUE, "value", false)                                                                                           \
    X(NAME, "variant", false)                                                                                          \
    X(METHOD, "method", false)                                                                                         \
    X(SAMPLES, "at", false)                                                                                            \
    X(MEAN, "mean", true)                                                                                              \
    X(P99, "p99", true)                                                                                                \
    X(MAX, "max", true)                                                                                                \
    X(TOLERANCE, "tolerance", true)                                                                                    \
    X(OVER, "over", true)                                                                                              \
    X(RESOLUTION, "resolution", true)                                                                                  \
    X(CAUSE, "cause", false)

#define COLUMN_CONSTANT(id, heading, numeric) COLUMN_##id,
typedef enum { VARIANT_COLUMNS(COLUMN_CONSTANT) COLUMN_COUNT } variant_column;
#undef COLUMN_CONSTANT

extern const bool column_is_numeric[COLUMN_COUNT];

typedef struct {
    const json_t *result, *variant;  /* no variant: a sweep's value that could not be checked */
    const char *cells[COLUMN_COUNT]; /* "" where there is nothing to say */
} variant_row;

/* A tolerance that all rows share is in the heading, as "over 1°", and has no column. */
typedef struct {
    const char *headings[COLUMN_COUNT]; /* NULL for a column that is left out */
    variant_row *rows;
    size_t count;
} variant_table;

variant_table variant_table_of_result(arena *pool, const json_t *result);

/* One table for all of a sweep's values. */
variant_table variant_table_of_sweep(arena *pool, const json_t *report);

/* What the figures mean, in a sentence; "" if the report has none. */
const char *variant_table_legend(const json_t *report);
