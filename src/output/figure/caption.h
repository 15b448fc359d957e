/* The words round a figure's pictures: each column's heading and figures. */
#pragma once

#include "base/json.h"
#include "output/figure/canvas.h"

/* Each draws downwards from (x, y) within `width` and returns its height. With a NULL `cr` it only measures. */
typedef struct {
    cairo_t *cr;
    const canvas_theme *theme;
    figure_style style;
    bool has_fixed_height; /* it takes the same room whatever the variant's figures and verdict are */
    double x, y, width;
} caption_place;

/* Where something of this width starts: at the place's left in a report, and in its middle in the plain style. */
double caption_align(caption_place at, double width);

/* Draws across the place, aligned in that way, and moves the place down past the text. */
void caption_add_paragraph(caption_place *at, const char *string, canvas_style style);

double caption_heading(caption_place at, const json_t *variant);

/* The angles, the verdict, and whatever else qualifies them. Nothing for a variant with no figures. */
double caption_figures(caption_place at, const json_t *variant);
