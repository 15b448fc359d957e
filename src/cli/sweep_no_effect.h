/* A sweep that varied nothing must not pass. Its value can be overridden in many ways, by -u, a variant's `set` or a
 * more particular key, so this goes by the outcome: figures that are the same, to the last digit, at every value. */
#pragma once

#include "cli/vary_option.h"

/* Why the report's passes say nothing, if no variant varied. Otherwise NULL. */
const char *sweep_no_effect_doubt(const json_t *report, const vary *sweep, arena *pool);

/* Adds a warning that names the variants that did not vary. */
void sweep_no_effect_warn(json_t *report, const vary *sweep);
