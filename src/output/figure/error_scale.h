/* Angles as colours on a figure's own scale, and the ticks of its colour bar. */
#pragma once

#include "base/memory.h"
#include "geometry/image/image.h"
#include "input/scene/figure_spec.h"

/* A scale that `is_fitted` gets a round `most` that holds `greatest` degrees. Any other is returned as it is. */
error_scale error_scale_fit(error_scale scale, double greatest);

/* Where an angle lies along the scale, from 0 to 1. */
double error_scale_position(error_scale scale, double degrees);

/* Round angles between its ends, rising. free(list.items). */
typedef LIST(double) scale_ticks;
scale_ticks error_scale_ticks(error_scale scale);

/* An image of angles has one IMAGE_I32 channel, which holds the codes of viewer_data.h. It starts empty. */
image *angle_image_create(int width, int height);

/* In degrees; 0 if it has none. */
double angle_image_greatest(const image *angles);

/* 8-bit RGBA: transparent where there is no angle, and grey where the sample is excluded. */
image *angle_image_paint(const image *angles, error_scale scale);
