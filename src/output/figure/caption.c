#include "output/figure/caption.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "output/figure/readout.h"

/* The room for figures that must keep their height: the angles and one share, and in a report a verdict and another. */
#define FIXED_PLAIN_HEIGHT 32.0
#define FIXED_REPORT_HEIGHT 92.0

double caption_align(caption_place at, double width) {
    return at.style == FIGURE_PLAIN ? at.x + (at.width - width) / 2 : at.x;
}

void caption_add_paragraph(caption_place *at, const char *string, canvas_style style) {
    style.width = at->width;
    style.align = at->style == FIGURE_PLAIN ? ALIGN_CENTER : ALIGN_LEFT;
    if (at->has_fixed_height)
        style.lines = 1;
    const double x = caption_align(*at, 0);
    at->y += canvas_text(at->cr, string, x, at->y + style.size, style) * style.size * CANVAS_LEADING;
}

double caption_heading(caption_place at, const json_t *variant) {
    double top = at.y;
    const char *title = readout_title(variant), *method = json_get_text(variant, "method");
    caption_add_paragraph(&at, title, (canvas_style){.size = 14.5, .color = at.theme->ink, .bold = true, .lines = 2});
    const canvas_style style = {.size = 11.5, .color = at.theme->muted, .lines = 2};
    if (at.style == FIGURE_REPORT && (at.has_fixed_height || strcmp(method, title) != 0))
        caption_add_paragraph(&at, method, style);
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

static double wrongly_shadowed(const json_t *variant) {
    return json_get_number(json_object_get(variant, "shadow"), "differs");
}

static void add_verdict(caption_place *at, const json_t *variant, const json_t *figures) {
    const char *status = json_get_text(variant, "status"), *qualifier = readout_pass_qualifier(variant);
    canvas_style style = {.size = 12.5, .color = at->theme->bad, .bold = true, .lines = 3};
    text faults = {0};
    if (strcmp(status, "inconclusive") == 0)
        caption_add_paragraph(at, "inconclusive",
                              (canvas_style){.size = 12.5, .color = at->theme->warning, .bold = true});
    list_causes(&faults, json_object_get(variant, "causes"));
    if (wrongly_shadowed(variant) > 0)
        text_add(&faults, faults.length ? "; wrong shadow" : "wrong shadow");
    if (faults.length && *qualifier)
        text_format(&faults, " (%s)", qualifier);
    if (faults.length) {
        caption_add_paragraph(at, text_string(&faults), style);
    } else if (strcmp(status, "pass") == 0) {
        bool within = !(json_get_number(figures, "over") > 0);
        style.color = within || !*qualifier ? at->theme->good : at->theme->muted;
        caption_add_paragraph(at, within ? "within tolerance" : *qualifier ? qualifier : "passes", style);
    } else if (strcmp(status, "inconclusive") != 0) {
        caption_add_paragraph(at, "expectation not met", style);
    }
    free(faults.chars);
}

/* A share that is not zero never prints as zero. */
static void add_share(caption_place *at, double share, const char *what) {
    char *line =
        share > 0 && share < 0.001 ? string_format("<0.1%% %s", what) : string_format("%.1f%% %s", 100 * share, what);
    caption_add_paragraph(at, line, (canvas_style){.size = 12.5, .color = at->theme->ink, .lines = 2});
    free(line);
}

/* At most `room` of them, the gravest first. */
static void add_shares(caption_place *at, const json_t *variant, const json_t *figures, int room) {
    double count = json_get_number(figures, "count"), invalid = json_get_number(figures, "invalid");
    double excluded = json_get_number(figures, "excluded");
    if (isfinite(wrongly_shadowed(variant)) && room-- > 0)
        add_share(at, wrongly_shadowed(variant), "of pixels wrongly shadowed");
    if (invalid > 0 && room-- > 0)
        add_share(at, invalid / count, "zero or not finite");
    if (excluded >= 0.001 * (count + excluded) && room > 0)
        add_share(at, excluded / (count + excluded), "excluded");
}

/* Beside a share of wrong shadow, it must say that the angles are not of the shadow. */
static void add_plain_numbers(caption_place *at, const json_t *variant, const json_t *figures) {
    const char *subject = isfinite(wrongly_shadowed(variant)) ? "normals' error" : "error";
    const readout_number mean = readout_degrees(json_get_number(figures, "mean"));
    const readout_number max = readout_degrees(json_get_number(figures, "max"));
    char *line = strcmp(mean.chars, max.chars) ? string_format("%s: mean %s, max %s", subject, mean.chars, max.chars)
                                               : string_format("%s: %s", subject, max.chars);
    caption_add_paragraph(at, line, (canvas_style){.size = 13, .color = at->theme->ink, .lines = 2});
    free(line);
}

double caption_figures(caption_place at, const json_t *variant) {
    const char *level = readout_level(variant);
    const json_t *figures = json_object_get(variant, level);
    if (!figures)
        return 0;
    const double top = at.y;
    const bool is_plain = at.style == FIGURE_PLAIN;
    if (is_plain) {
        add_plain_numbers(&at, variant, figures);
    } else {
        add_numbers(&at, figures, level);
        add_verdict(&at, variant, figures);
    }
    at.y += 2;
    if (!at.has_fixed_height) {
        add_shares(&at, variant, figures, INT_MAX);
        return at.y - top;
    }
    add_shares(&at, variant, figures, is_plain ? 1 : 2);
    return is_plain ? FIXED_PLAIN_HEIGHT : FIXED_REPORT_HEIGHT;
}
