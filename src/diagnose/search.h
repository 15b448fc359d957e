/* Finding the mistakes that explain an inquiry's witnesses. */
#pragma once

#include "diagnose/theory.h"

/* Adds the causes of the best theory to `out`, and those of any that fits as well. False, and nothing added, if
 * none fits far better than the reference does. `tables` ends with NULL. */
bool search_causes(inquiry *q, const mistake *const *tables, theory *best, explanation *out);

/* Whether a theory that leaves this much may be named. */
bool search_is_convincing(const inquiry *q, double residual);
