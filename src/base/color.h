/* The sRGB transfer function (IEC 61966-2-1). */
#pragma once

#include <math.h>

static inline double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}
