#include "output/figure/worst_point_marks.h"

#include <math.h>

#define RING_RADIUS 8.0

/* In two tones, to show on any colour. */
static void stroke_mark(cairo_t *cr) {
    canvas_set_color(cr, 0x000000c0);
    cairo_set_line_width(cr, 2.8);
    cairo_stroke_preserve(cr);
    canvas_set_color(cr, 0xffffffff);
    cairo_set_line_width(cr, 1.3);
    cairo_stroke(cr);
}

void marks_square(cairo_t *cr, double x, double y, double side) {
    cairo_rectangle(cr, x, y, side, side);
    stroke_mark(cr);
}

void marks_ring(cairo_t *cr, double x, double y, bool dashed) {
    cairo_save(cr);
    cairo_set_dash(cr, &(double){M_PI * RING_RADIUS / 8}, dashed, 0);
    cairo_new_path(cr);
    cairo_arc(cr, x, y, RING_RADIUS, 0, 2 * M_PI);
    stroke_mark(cr);
    cairo_restore(cr);
}
