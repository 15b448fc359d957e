/* Why two normal images differ. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "assets/compare/pixel_pairs.h"

/* For measured samples that have a fault. It has at least one cause. */
explanation explain_difference(const pixel_pairs *pairs, const stats *figures, double tolerance);
