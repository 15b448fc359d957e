/* Why two normal images differ. */
#pragma once

#include "compare/pairing.h"

/* The report's `causes` for measured samples that have a fault: never empty. */
json_t *explain_difference(const pairing *pairs, const stats *figures, double tolerance);
