/* The one colour scale for errors: perceptually ordered, logarithmic in degrees. */
#pragma once

#include <stdint.h>

#define RAMP_LEAST_DEGREES 0.001
#define RAMP_MOST_DEGREES 180.0

/* Opaque sRGB, fast enough to call for every pixel from any thread. Angles beyond the ends take the end's colour; NaN
 * (an excluded sample) takes a grey that is not on the scale. */
void ramp_color(float degrees, uint8_t rgba[4]);

/* Where an angle lies along the scale, from 0 to 1, and the reverse. */
double ramp_position(double degrees);
double ramp_degrees(double position);
