#include "output/figure/color_bar.h"

#include <stdlib.h>

#include "base/text.h"
#include "output/figure/color_ramp.h"
#include "output/figure/error_scale.h"

#define THICKNESS 11.0
#define LONGEST 560.0
#define LONGEST_PLAIN 420.0
#define LABEL_GAP 12.0

/* A gradient rather than an image, which viewers would blur at its edges. */
static void draw_ramp(caption_place at) {
    enum { STOPS = 32 };
    cairo_pattern_t *gradient = cairo_pattern_create_linear(at.x, 0, at.x + at.width, 0);
    for (int i = 0; i <= STOPS; i++) {
        uint8_t color[4];
        ramp_color((float)ramp_degrees((double)i / STOPS), color);
        cairo_pattern_add_color_stop_rgb(gradient, (double)i / STOPS, color[0] / 255.0, color[1] / 255.0,
                                         color[2] / 255.0);
    }
    cairo_set_source(at.cr, gradient);
    cairo_rectangle(at.cr, at.x, at.y, at.width, THICKNESS);
    cairo_fill(at.cr);
    cairo_pattern_destroy(gradient);
}

static void draw_tick(caption_place at, double x, const char *label, canvas_style style) {
    canvas_box(at.cr, x, at.y + THICKNESS, 1, 4, at.theme->muted);
    canvas_text(at.cr, label, x, at.y + THICKNESS + 17, style);
}

/* Both ends are labelled, and between them the round angles whose labels have room. */
static void draw_ticks(caption_place at, const color_bar *bar) {
    arena strings = {0};
    canvas_style style = {.size = 11.5, .color = at.theme->muted, .align = ALIGN_LEFT};
    const char *first = arena_format(&strings, "%s%g°", bar->scale.least > 0 ? "≤" : "", bar->scale.least);
    const char *last = arena_format(&strings, "%s%g°", bar->is_exceeded ? "≥" : "", bar->scale.most);
    draw_tick(at, at.x, first, style);
    style.align = ALIGN_RIGHT;
    draw_tick(at, at.x + at.width - 1, last, style);
    style.align = ALIGN_CENTER;
    double taken = at.x + canvas_text_width(first, style);
    const double end = at.x + at.width - canvas_text_width(last, style);
    scale_ticks ticks = error_scale_ticks(bar->scale);
    for (size_t i = 0; i < ticks.count; i++) {
        const char *label = arena_format(&strings, "%g°", ticks.items[i]);
        const double x = at.x + error_scale_position(bar->scale, ticks.items[i]) * (at.width - 1);
        const double half = canvas_text_width(label, style) / 2;
        if (x - half < taken + LABEL_GAP || x + half > end - LABEL_GAP)
            continue;
        draw_tick(at, x, label, style);
        taken = x + half;
    }
    free(ticks.items);
    arena_free(&strings);
}

/* A pointer above the bar. */
static void draw_tolerance(caption_place at, const color_bar *bar) {
    double x = at.x + error_scale_position(bar->scale, bar->tolerance) * at.width;
    canvas_set_color(at.cr, at.theme->ink);
    cairo_move_to(at.cr, x, at.y - 1);
    cairo_rel_line_to(at.cr, -4, -7);
    cairo_rel_line_to(at.cr, 8, 0);
    cairo_fill(at.cr);
    char *label = string_format("tolerance %g°", bar->tolerance);
    canvas_style style = {.size = 11, .color = at.theme->muted};
    double width = canvas_text_width(label, style);
    double left = x + 8 + width <= at.x + at.width ? x + 8 : x - 8 - width;
    canvas_text(at.cr, label, left, at.y - 5, style);
    free(label);
}

static void draw_excluded_key(caption_place at) {
    uint8_t grey[4];
    ramp_color(NAN, grey);
    canvas_box(at.cr, at.x + at.width + 22, at.y, THICKNESS, THICKNESS, grey[0] * 0x01010100u + 255);
    canvas_text(at.cr, "excluded", at.x + at.width + 39, at.y + 9.5,
                (canvas_style){.size = 11.5, .color = at.theme->muted});
}

double color_bar_draw(caption_place at, const color_bar *bar) {
    const double above = at.style == FIGURE_PLAIN ? 20 : 32, below = 21, key_width = bar->has_excluded ? 95 : 0;
    if (!at.cr)
        return above + THICKNESS + below;
    const double length = fmin(at.width - key_width, at.style == FIGURE_PLAIN ? LONGEST_PLAIN : LONGEST);
    const canvas_style title = {.size = 12, .color = at.theme->ink};
    at.x = fmin(caption_align(at, length), at.x + at.width - key_width - length);
    at.width = length;
    canvas_text(at.cr, bar->title, caption_align(at, canvas_text_width(bar->title, title)), at.y + 11, title);
    at.y += above;
    draw_ramp(at);
    draw_ticks(at, bar);
    if (bar->tolerance > bar->scale.least && bar->tolerance <= bar->scale.most)
        draw_tolerance(at, bar);
    if (bar->has_excluded)
        draw_excluded_key(at);
    return above + THICKNESS + below;
}
