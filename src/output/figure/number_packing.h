/* Long runs of whole numbers as short text, quickly. viewer/load_data.js unpacks them. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* Adds {count, stride, digits}. Each value is stored as its difference from the one `stride` before it, which must be
 * under 2^29 in size. `digits` holds variable-length numbers in base 64, as a source map does: five bits to a digit,
 * the lowest first, and 32 added to all digits but the last. 0, N repeats the last difference N times; and 1, 2,
 * 3, 4... stand for the differences 0, -1, 1, -2... */
void pack_numbers(text *out, const int32_t *values, size_t count, size_t stride);
