/* The key to a figure's error pictures. */
#pragma once

#include "output/figure/caption.h"

typedef struct {
    error_scale scale;
    const char *title;
    double tolerance; /* marked unless it is NaN or off the scale */
    bool is_exceeded; /* some angle lies beyond the scale's upper end */
    bool has_excluded;
} color_bar;

/* Returns its height. With a NULL `cr` it only measures. */
double color_bar_draw(caption_place at, const color_bar *bar);
