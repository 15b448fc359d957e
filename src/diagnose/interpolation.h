/* What a fragment shader gets when it interpolates exact vertex normals. */
#pragma once

#include "diagnose/evidence.h"

/* The angle at a pixel between the interpolated normal and `exact`, which is in object space and without detail. */
double interpolation_error(const evidence *found, size_t sample, dvec3 exact);
