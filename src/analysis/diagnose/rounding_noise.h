/* Rounding noise cannot be predicted sample by sample, but it has a signature. */
#pragma once

#include "analysis/diagnose/diagnose_input.h"

/* Whether the errors of neighbouring samples have little to do with each other, or with the surface. */
bool errors_are_rounding_noise(const diagnose_input *input);
