/* The image that `{generated: hills}` gives a sampler: smooth grey heights from 0.1 to 0.9 that tile, in all four
 * channels. */
#pragma once

#include "geometry/image/image.h"

/* What stands for its path. */
#define HILLS_NAME "{generated: hills}"

image *hills_create(void);
