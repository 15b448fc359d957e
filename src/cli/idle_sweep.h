/* A sweep that varied nothing must not pass. Its value can be overridden in many ways, by -u, a variant's `set` or a
 * more particular key, so this goes by the outcome: figures that are the same, to the last digit, at every value. */
#pragma once

#include "cli/vary.h"

/* Makes passing results inconclusive if no variant varied, and warns of single ones that did not. */
void idle_sweep_flag(json_t *report, const vary *sweep);
