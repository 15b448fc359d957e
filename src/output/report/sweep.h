/* What a sweep adds to a report. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* Gives each result its item of `values` as `at` and `label`, and adds `sweep`, whose `label` is the key in words. For
 * each variant that the key affects, `sweep.worst` has the value with the greatest error; and if the key is a step (its
 * last part has "step" or "eps" in it), `sweep.best` has the one with the least mean. */
void sweep_describe(json_t *report, const char *key, const char *label, const json_t *values, bool log_axis);

/* "time = 5.667": one of `values`, with as few digits as tell it from the others. */
const char *sweep_label(arena *pool, const char *label, const json_t *values, size_t index);

/* "Best step for forward: 0.001 (mean 0.0085°)" or "Worst for forward: time = 1.5 (max 4.06°)", and whose result. */
typedef struct {
    const char *sentence;
    const json_t *result;
} sweep_highlight;
typedef LIST(sweep_highlight) sweep_highlights;

/* Empty for a report that is no sweep. free(list.items). */
sweep_highlights sweep_list_highlights(arena *pool, const json_t *report);
