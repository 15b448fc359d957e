/* The plot of a sweep: each variant's error against the value that was varied. */
#pragma once

#include "base/json.h"
#include "input/scene/figure_spec.h"

/* Writes STEM.png, and STEM.svg and STEM.pdf if `look` asks for them; it also gives the background, the style and the
 * kind of scale. The report's `sweep` names the axis, and says which value of each variant to point out: its best step,
 * or else its worst value. Values that are not all numbers are spaced evenly. A result with no figures, or with
 * inconclusive ones, leaves a gap. Steps on a log axis get guides of slope 1 and 2. */
bool sweep_plot_write(const json_t *report, const figure_spec *look, const char *stem, error *err);
