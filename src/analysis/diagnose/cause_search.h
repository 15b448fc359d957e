/* Finding the mistakes that explain the picked samples. */
#pragma once

#include "analysis/diagnose/hypothesis.h"

/* Adds the causes of the best hypothesis to `out`, and those of any that fits as well. False, and nothing added, if
 * none fits far better than the reference does. `tables` ends with NULL. */
bool cause_search_run(picked_samples *picked, const mistake *const *tables, hypothesis *best, explanation *out);

/* Whether a hypothesis that leaves this much may be named. */
bool cause_search_is_convincing(const picked_samples *picked, double residual);
