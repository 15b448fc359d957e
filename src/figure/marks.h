/* What a figure draws over its pictures to show the worst point. */
#pragma once

#include "figure/caption.h"

void marks_square(cairo_t *cr, double x, double y, double side);

/* Dashed, it stands for a point behind what is shown. */
void marks_ring(cairo_t *cr, double x, double y, bool dashed);

/* A square picture with a ring at its centre, in a lower corner of the cell. */
void marks_inset(caption_place cell, double cell_height, const image *picture, bool on_left);
