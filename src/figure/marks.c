#include "figure/marks.h"

#include <math.h>

#define RING_RADIUS 8.0
#define INSET_SHARE 0.42 /* of the cell's width */
#define INSET_MARGIN 3.0
#define INSET_LABEL_HEIGHT 14.0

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

void marks_inset(caption_place cell, double cell_height, const image *picture, bool on_left) {
    double side = fmin(INSET_SHARE * cell.width, 0.8 * cell_height - INSET_LABEL_HEIGHT);
    double x = on_left ? cell.x + INSET_MARGIN : cell.x + cell.width - INSET_MARGIN - side;
    double y = cell.y + cell_height - INSET_MARGIN - side, top = y - INSET_LABEL_HEIGHT;
    /* It must hide what is under it, on a transparent page too. */
    const canvas_theme *theme = cell.theme->paper ? cell.theme : canvas_theme_for(FIGURE_LIGHT);
    canvas_box(cell.cr, x - 1, top - 1, side + 2, side + INSET_LABEL_HEIGHT + 2, theme->muted);
    canvas_box(cell.cr, x, top, side, side + INSET_LABEL_HEIGHT, theme->paper);
    canvas_text(cell.cr, "turned to the worst", x + side / 2, y - 4,
                (canvas_style){.size = 9.5, .color = theme->ink, .align = ALIGN_CENTER, .width = side});
    canvas_image(cell.cr, picture, x, y, side, side);
    marks_ring(cell.cr, x + side / 2, y + side / 2, false);
}
