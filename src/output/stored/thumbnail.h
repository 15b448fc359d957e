/* Small copies of pictures. Averaging keeps a repository light, and hides the odd edge pixel that drivers disagree on.
 */
#pragma once

#include "geometry/image/image.h"

enum { THUMBNAIL_MOST_SIDE = 128 };

/* 8-bit RGBA, shrunk by the least whole factor that makes it fit. A thumbnail's thumbnail is itself. */
image *thumbnail_create(const image *picture);

/* The share of the pixels covered in either thumbnail that differ by more than `levels` in some channel, with colour
 * weighted by alpha; 1 if the sizes differ. `*difference` becomes a picture with those pixels in red. */
double thumbnail_compare(const image *before, const image *after, double levels, image **difference);
