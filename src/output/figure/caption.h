/* The words round a figure's pictures: each column's heading and figures, and the colour bar. */
#pragma once

#include "base/json.h"
#include "output/figure/canvas.h"

/* Each draws downwards from (x, y) within `width` and returns its height. With a NULL `cr` it only measures. */
typedef struct {
    cairo_t *cr;
    const canvas_theme *theme;
    double x, y, width;
} caption_place;

double caption_heading(caption_place at, const json_t *variant);

/* Mean, p99 and max, the cause, and whatever else qualifies them. Nothing for a variant with no figures. */
double caption_figures(caption_place at, const json_t *variant);

/* Marks `tolerance` unless it is NaN; `excluded` adds the key to the grey, and `marked` that to the ring. */
double caption_color_bar(caption_place at, double tolerance, bool excluded, bool marked);
