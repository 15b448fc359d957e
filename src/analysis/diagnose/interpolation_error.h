/* What a fragment shader gets when it interpolates exact vertex normals. */
#pragma once

#include "analysis/diagnose/diagnose_input.h"

/* The angle at a pixel between the interpolated normal and `exact`, which is in object space and without detail. */
double interpolation_error(const diagnose_input *input, size_t sample, dvec3 exact);
