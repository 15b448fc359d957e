/* The plot of a sweep: each variant's error against the value that was varied. */
#pragma once

#include "base/json.h"

/* `results` is the report's list, each with its "at". Values that are not all numbers are spaced evenly, and a result
 * with no figures leaves a gap. A `key` that ends in "step" gets each variant's best step, that of its least mean, and
 * on a log axis guides of slope 1 and 2; any other gets the value with its greatest max. The extension of `path`
 * chooses PNG, SVG or PDF. */
bool sweep_plot_write(const json_t *results, const char *key, bool log_axis, const char *path, error *err);
