/* What a sweep adds to a report. */
#pragma once

#include "base/json.h"

#define SWEEP_PLOT_FILE "sweep.png"

/* Gives each result its item of `values` as `at`, and adds `sweep`. If the key is a step (its last part has "step" or
 * "eps" in it), `sweep.best` has the value with the least mean error for each variant that the step affects. */
void sweep_describe(json_t *report, const char *key, const json_t *values, bool log_axis);
