/* A sweep that varied nothing must not pass. Its value can be overridden in many ways, by -u, a variant's `set` or a
 * more particular key, so this goes by the outcome: figures that are the same, to the last digit, at every value. */
#pragma once

#include "check/check_scene.h"
#include "cli/vary_option.h"

/* The variants that passed and did not vary. The caller frees the list, whose strings lie in `pool`. */
unreached_variants sweep_find_unreached(const json_t *report, const vary *sweep, arena *pool);

/* Adds a warning that names the variants that did not vary. */
void sweep_no_effect_warn(json_t *report, const vary *sweep);
