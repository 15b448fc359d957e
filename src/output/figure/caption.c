#include "output/figure/caption.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "output/figure/color_ramp.h"
#include "output/figure/readout.h"

#define BAR_TITLE "Angle to the reference normal, at each pixel"

/* Draws at the place's left edge and moves the place down past the text. */
static void add_paragraph(caption_place *at, const char *string, canvas_style style) {
    style.width = at->width;
    at->y += canvas_text(at->cr, string, at->x, at->y + style.size, style) * style.size * CANVAS_LEADING;
}

double caption_heading(caption_place at, const json_t *variant) {
    double top = at.y;
    const char *title = readout_title(variant), *method = json_get_text(variant, "method");
    add_paragraph(&at, title, (canvas_style){.size = 14.5, .color = at.theme->ink, .bold = true, .lines = 2});
    if (strcmp(method, title) != 0)
        add_paragraph(&at, method, (canvas_style){.size = 11.5, .color = at.theme->muted, .lines = 2});
    return at.y - top;
}

static void add_numbers(caption_place *at, const json_t *figures, const char *level) {
    static const char *const fields[] = {"mean", "p99", "max"};
    double pitch = fmin(at->width / 3, 110);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        double x = at->x + (double)i * pitch;
        char *label = i ? memory_copy_string(fields[i]) : string_format("%s %s", level, fields[i]);
        canvas_text(at->cr, label, x, at->y + 11, (canvas_style){.size = 11, .color = at->theme->muted});
        canvas_text(at->cr, readout_degrees(json_get_number(figures, fields[i])).chars, x, at->y + 30,
                    (canvas_style){.size = 15, .color = at->theme->ink});
        free(label);
    }
    at->y += 39;
}

/* Several objects often share a cause; it is named once. */
static void list_causes(text *out, const json_t *causes) {
    for (size_t i = 0; i < json_array_size(causes); i++) {
        const json_t *cause = json_array_get(causes, i);
        const char *id = json_get_text(cause, "id");
        size_t first = 0;
        while (strcmp(json_get_text(json_array_get(causes, first), "id"), id) != 0)
            first++;
        if (first < i)
            continue;
        text_format(out, "%s%s", !i ? "cause: " : readout_is_alternative(causes, i) ? " or " : ", ", id);
        if (isfinite(json_get_number(cause, "factor")))
            text_format(out, " ×%.3g", json_get_number(cause, "factor"));
        if (isfinite(json_get_number(cause, "step")))
            text_format(out, " (%.2g)", json_get_number(cause, "step"));
    }
}

static void add_verdict(caption_place *at, const json_t *variant, const json_t *figures) {
    const char *status = json_get_text(variant, "status"), *qualifier = readout_pass_qualifier(variant);
    canvas_style style = {.size = 12.5, .color = at->theme->bad, .bold = true, .lines = 3};
    text causes = {0};
    list_causes(&causes, json_object_get(variant, "causes"));
    if (causes.length && *qualifier)
        text_format(&causes, " (%s)", qualifier);
    add_paragraph(at, text_string(&causes), style);
    if (strcmp(status, "inconclusive") == 0) {
        style.color = at->theme->warning;
        add_paragraph(at, "inconclusive", style);
    } else if (!causes.length && strcmp(status, "pass") != 0) {
        add_paragraph(at, "expectation not met", style);
    } else if (!causes.length) {
        bool within = !(json_get_number(figures, "over") > 0);
        style.color = within || !*qualifier ? at->theme->good : at->theme->muted;
        add_paragraph(at, within ? "within tolerance" : *qualifier ? qualifier : "passes", style);
    }
    free(causes.chars);
}

/* A share that is not zero never prints as zero. */
static void add_share(caption_place *at, double share, const char *what) {
    char *line =
        share > 0 && share < 0.001 ? string_format("<0.1%% %s", what) : string_format("%.1f%% %s", 100 * share, what);
    add_paragraph(at, line, (canvas_style){.size = 12, .color = at->theme->ink, .lines = 2});
    free(line);
}

double caption_figures(caption_place at, const json_t *variant) {
    const char *level = readout_level(variant);
    const json_t *figures = json_object_get(variant, level);
    if (!figures)
        return 0;
    double top = at.y;
    add_numbers(&at, figures, level);
    add_verdict(&at, variant, figures);
    at.y += 2;
    double differs = json_get_number(json_object_get(variant, "shadow"), "differs");
    if (isfinite(differs))
        add_share(&at, differs, "of pixels wrongly shadowed");
    double count = json_get_number(figures, "count"), invalid = json_get_number(figures, "invalid");
    double excluded = json_get_number(figures, "excluded");
    if (invalid > 0)
        add_share(&at, invalid / count, "zero or not finite");
    if (excluded >= 0.001 * (count + excluded))
        add_share(&at, excluded / (count + excluded), "excluded");
    return at.y - top;
}

static void draw_ramp(cairo_t *cr, double x, double y, double width, double height) {
    enum { STEPS = 512 };
    uint8_t colors[STEPS][4];
    for (int i = 0; i < STEPS; i++)
        ramp_color((float)ramp_degrees((i + 0.5) / STEPS), colors[i]);
    /* A gradient rather than an image, which viewers would blur at its edges. */
    cairo_pattern_t *gradient = cairo_pattern_create_linear(x, 0, x + width, 0);
    for (int i = 8; i < STEPS; i += 16)
        cairo_pattern_add_color_stop_rgb(gradient, (i + 0.5) / STEPS, colors[i][0] / 255.0, colors[i][1] / 255.0,
                                         colors[i][2] / 255.0);
    cairo_set_source(cr, gradient);
    cairo_rectangle(cr, x, y, width, height);
    cairo_fill(cr);
    cairo_pattern_destroy(gradient);
}

static void draw_ticks(caption_place at) {
    static const struct {
        double degrees;
        const char *label;
    } ticks[] = {{0.001, "≤0.001°"}, {0.01, "0.01°"}, {0.1, "0.1°"}, {1, "1°"}, {10, "10°"}, {180, "180°"}};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        double x = at.x + ramp_position(ticks[i].degrees) * (at.width - 1);
        canvas_align align = i == 0 ? ALIGN_LEFT : i + 1 == COUNT_OF(ticks) ? ALIGN_RIGHT : ALIGN_CENTER;
        canvas_box(at.cr, x, at.y, 1, 4, at.theme->muted);
        canvas_text(at.cr, ticks[i].label, x, at.y + 16,
                    (canvas_style){.size = 11, .color = at.theme->muted, .align = align});
    }
}

/* A pointer above the bar, whose top is at `at.y`. */
static void draw_tolerance(caption_place at, double tolerance) {
    double x = at.x + ramp_position(tolerance) * at.width;
    canvas_set_color(at.cr, at.theme->ink);
    cairo_move_to(at.cr, x, at.y - 1);
    cairo_rel_line_to(at.cr, -4, -7);
    cairo_rel_line_to(at.cr, 8, 0);
    cairo_fill(at.cr);
    char *label = string_format("tolerance %g°", tolerance);
    canvas_style style = {.size = 11, .color = at.theme->muted};
    double width = canvas_text_width(label, style);
    double left = x + 8 + width <= at.x + at.width ? x + 8 : x - 8 - width;
    canvas_text(at.cr, label, left, at.y - 5, style);
    free(label);
}

double caption_color_bar(caption_place at, double tolerance, bool excluded, bool marked) {
    const double above = 30, thickness = 11, below = 20, key_width = excluded ? 92 : 0;
    if (!at.cr)
        return above + thickness + below;
    at.width = fmin(at.width - key_width, 560);
    canvas_text(at.cr, marked ? BAR_TITLE "; ○ marks the worst point" : BAR_TITLE, at.x, at.y + 11,
                (canvas_style){.size = 11.5, .color = at.theme->ink});
    at.y += above;
    draw_ramp(at.cr, at.x, at.y, at.width, thickness);
    if (tolerance > 0)
        draw_tolerance(at, tolerance);
    if (excluded) {
        uint8_t grey[4];
        ramp_color(NAN, grey);
        canvas_box(at.cr, at.x + at.width + 22, at.y, thickness, thickness, grey[0] * 0x01010100u + 255);
        canvas_text(at.cr, "excluded", at.x + at.width + 39, at.y + 9.5,
                    (canvas_style){.size = 11, .color = at.theme->muted});
    }
    at.y += thickness;
    draw_ticks(at);
    return above + thickness + below;
}
