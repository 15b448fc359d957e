/* One mesh's errors, painted over the frame that the user saw. */
#pragma once

#include "geometry/image/image.h"
#include "output/figure/angle_layer.h"

/* 8-bit RGBA, as `frame` is: that in pale grey, and what `errors` holds on the error scale, in front of all else. */
image *overlay_paint(const image *frame, const layer *errors);
