/* Whether enough of a variant was sampled for a pass to speak for all of it. */
#pragma once

#include "analysis/result/result.h"

/* A sentence on what was not sampled and what to do about it, or NULL. It looks only at the figures. */
const char *too_few_samples_reason(const variant_result *variant, arena *pool);
