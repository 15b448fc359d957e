/* The colours of errors, perceptually ordered, on the standard scale, which is logarithmic in degrees. */
#pragma once

#include <stdint.h>

#include "input/scene/figure_spec.h"

#define RAMP_LEAST_DEGREES ERROR_SCALE_LEAST
#define RAMP_MOST_DEGREES ERROR_SCALE_MOST

/* Opaque sRGB, fast enough to call for every pixel from any thread. Angles beyond the ends take the end's colour; NaN
 * (an excluded sample) takes a grey that is not on the scale. */
void ramp_color(float degrees, uint8_t rgba[4]);

/* The angle that lies this far along the scale, from 0 to 1. */
double ramp_degrees(double position);
