/* DejaVu Sans, opened from its files: no fontconfig, so nothing on the machine can change a figure or slow it down. */
#pragma once

#include <cairo.h>

#include "base/error.h"

/* Call it before the others; it works once and may be called from any thread. A missing font is an ERR_MACHINE. */
bool font_load(error *err);

/* Both take any bytes: what is not UTF-8 shows as U+FFFD, and control characters as spaces. */
double font_width(const char *string, double size, bool bold);

/* Draws in the current colour, from `x` on the baseline `y`. */
void font_draw(cairo_t *cr, const char *string, double x, double y, double size, bool bold);
