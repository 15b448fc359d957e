/* The angles that a variant's error picture shows. They are those that its figures are of, so that the two agree. */
#pragma once

#include "analysis/analyse.h"

/* Degrees, for each sample of the frame's pixels, and NaN where it is excluded. Where vertices were judged, theirs are
 * blended across each triangle. It lies in `pool` or in the analysis, and is NULL if that measured nothing. */
const float *judged_angles_at_pixels(const analysis *done, arena *pool);
