/* What the user's own code is able to get wrong, read from its operations and not from its text. */
#pragma once

#include "diagnose/inquiry.h"

/* False only if the code plainly evaluates its surface at one point alone. */
bool code_may_take_differences(const evidence *found);

/* The mean angle, at the witnesses, between the code's normal in fp32 and in fp64. NaN if that cannot be told. */
double code_rounding(const inquiry *q);
