/* A page to draw on with cairo, its colours and its text, written as PNG, SVG or PDF.
 *
 * Lengths are in units, from the top left. A unit is a CSS pixel: text of size 13 reads well. */
#pragma once

#include <cairo.h>

#include "geometry/image/image.h"
#include "input/scene/figure_spec.h"

typedef uint32_t canvas_color; /* 0xRRGGBBAA, sRGB */

typedef struct {
    canvas_color paper, panel /* behind pictures */, rule, ink, muted, good, warning, bad;
    canvas_color solid, accent, faint; /* in a section: the inside, the variant's normals and the true ones */
} canvas_theme;

const canvas_theme *canvas_theme_for(figure_background background);

typedef struct {
    double width, height;
    double density; /* a PNG's pixels to the unit */
    const canvas_theme *theme;
} canvas_page;

/* Paints the paper, calls `draw`, and replaces `path` whole or not at all, in the format of its extension: svg, pdf,
 * and otherwise PNG. The same calls in a fresh process give the same bytes. */
bool canvas_write(const canvas_page *page, void (*draw)(cairo_t *cr, const void *context), const void *context,
                  const char *path, error *err);

/* The same for STEM.png, STEM.svg and STEM.pdf, or those of them that are in `formats`, a set of figure_format. */
bool canvas_write_formats(const canvas_page *page, void (*draw)(cairo_t *cr, const void *context), const void *context,
                          const char *stem, unsigned formats, error *err);

/* Format (1 << i) has extension i. */
enum { CANVAS_FORMAT_COUNT = 3 };
extern const char *const canvas_extensions[CANVAS_FORMAT_COUNT];

/* Needed only to measure text before canvas_write. A missing font is an ERR_MACHINE that names the package. */
bool canvas_load_font(error *err);

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } canvas_align;

typedef struct {
    double size;
    canvas_color color;
    bool bold;
    canvas_align align; /* about x */
    double width;       /* the room for a line; 0 is unlimited */
    int lines;          /* wraps onto at most this many (0 means 1), and ends with an ellipsis if that is too few */
} canvas_style;

/* Baselines are this many sizes apart. */
#define CANVAS_LEADING 1.3

/* Draws any bytes as text, with the first baseline at `y`, and returns the number of lines, 0 for "". With a NULL `cr`
 * it only counts them. */
int canvas_text(cairo_t *cr, const char *string, double x, double y, canvas_style style);

/* On one line, however long. */
double canvas_text_width(const char *string, canvas_style style);

void canvas_set_color(cairo_t *cr, canvas_color color);
void canvas_box(cairo_t *cr, double x, double y, double width, double height, canvas_color color);
void canvas_line(cairo_t *cr, double x0, double y0, double x1, double y1, double thickness, canvas_color color);

/* Draws 8-bit RGBA, alpha not premultiplied, stretched to the box. Magnified pixels stay square. */
void canvas_image(cairo_t *cr, const image *picture, double x, double y, double width, double height);
