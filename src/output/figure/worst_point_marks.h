/* What a figure draws over its pictures to show the worst point. */
#pragma once

#include "output/figure/canvas.h"

void marks_square(cairo_t *cr, double x, double y, double side);

/* Dashed, it stands for a point behind what is shown. */
void marks_ring(cairo_t *cr, double x, double y, bool dashed);
