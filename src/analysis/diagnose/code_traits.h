/* What the user's own code is able to get wrong, read from its operations and not from its text. */
#pragma once

#include "analysis/diagnose/picked_samples.h"

/* MAY_TAKE_DIFFERENCES, MAY_USE_FACES and IGNORES_SURFACE. Where the code cannot be read, it may do anything. */
unsigned code_traits(const diagnose_input *input);

/* The mean angle, at the samples, between the code's normal in fp32 and in fp64. NaN if that cannot be told. */
double code_rounding(const picked_samples *picked);
