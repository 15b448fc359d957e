/* Other values for a uniform, near enough to its own that a right shader stays right. */
#pragma once

#include "shader/program/uniform.h"

/* A factor for the index-th of several values, so that no two of them stay in proportion. */
double perturbing_factor(size_t index);

/* Each `index` gives other numbers. A clock advances, and with `zeros_too` what is 0 is switched on. A direction stays
 * of unit length, since right code may count on that. */
void perturb_numbers(const uniform *value, size_t index, bool zeros_too, double *out);
