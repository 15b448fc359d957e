/* One mesh's errors, painted over the frame that the user saw. */
#pragma once

#include "figure/angle_layer.h"
#include "image/image.h"

/* 8-bit RGBA, as `frame` is: that in pale grey, and what `errors` holds on the error scale, in front of all else. */
image *overlay_paint(const image *frame, const layer *errors);
