/* Why two normal images differ. */
#pragma once

#include "compare/pairing.h"
#include "diagnose/cause.h"

/* For measured samples that have a fault. It has at least one cause. */
explanation explain_difference(const pairing *pairs, const stats *figures, double tolerance);
