/* What is drawn of a sweep as a whole: its plot, its animation, and the colour scale that its figures share. */
#pragma once

#include "base/json.h"
#include "cli/options.h"
#include "input/scene/figure_spec.h"

/* What the input asks of its figures; it lies in `pool`. An input that cannot be read has the defaults, since its
 * results will say what is wrong with it. */
figure_spec sweep_read_look(const options *opts, arena *pool);

/* Whether each figure would fit a scale to its own errors, so that a colour would not mean the same in all. */
bool sweep_needs_shared_scale(const options *opts, const figure_spec *look);

/* The override that gives every figure the scale which fits all the report's results. */
const char *sweep_shared_scale(const json_t *report, const figure_spec *look, arena *pool);

/* Writes the plot and, if it is asked for, the animation, and names them in the report's `sweep`. */
bool sweep_pictures_write(json_t *report, const figure_spec *look, const options *opts, error *err);
