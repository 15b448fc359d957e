/* index.html: one file that needs no network or server, with failures first. Only its slider needs JavaScript. */
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/histogram.h"
#include "report/report.h"
#include "report/wording.h"

/* Beyond this many results, those that passed with no warning start folded. */
enum { MOST_UNFOLDED = 20 };

static const char *const status_order[] = {"error", "fail", "inconclusive", "pass"};
static const char *const slider_views[] = {"shaded", "error", "normals", "lines"};

static void add_between(text *out, const char *before, const char *string, const char *after) {
    text_add(out, before);
    escape_markup(out, string);
    text_add(out, after);
}

static void add_if_any(text *out, const char *before, const char *string, const char *after) {
    if (*string)
        add_between(out, before, string, after);
}

static void add_url(text *out, const char *before, const char *path, const char *after) {
    text_add(out, before);
    escape_url(out, path);
    text_add(out, after);
}

static void add_badge(text *out, const char *word) {
    add_between(out, "<span class=\"badge ", word, "\">");
    add_between(out, "", word, "</span>");
}

static void add_picture(text *out, const char *path, const char *description) {
    add_url(out, "<a href=\"", path, "\">");
    add_url(out, "<img loading=\"lazy\" src=\"", path, "\"");
    add_between(out, " alt=\"", description, "\"></a>");
}

static void add_figure(text *out, const char *path, const char *description) {
    if (!*path)
        return;
    text_add(out, "<p class=\"figure\">");
    add_picture(out, path, description);
    text_add(out, "</p>\n");
}

static void add_remarks(text *out, remark_list remarks) {
    for (size_t i = 0; i < remarks.count; i++) {
        const char *label = remarks.items[i].label;
        text_format(out, "%s<dt class=\"%s\">%s</dt>", i ? "" : "<dl>", label, label);
        add_between(out, "<dd>", remarks.items[i].text, i + 1 < remarks.count ? "</dd>" : "</dd></dl>\n");
    }
    free(remarks.items);
}

static void add_table(text *out, arena *pool, const json_t *result) {
    unsigned columns = wording_columns(pool, result);
    if (!columns)
        return;
    text_add(out, "<div class=\"scroll\"><table><tr><th></th>");
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (columns & 1u << column)
            text_format(out, "<th%s>%s</th>", wording_is_numeric[column] ? " class=\"number\"" : "",
                        wording_headings[column]);
    EACH (variant, result, "variants") {
        variant_row row = wording_row(pool, variant);
        text_add(out, "</tr>\n<tr><td>");
        if (json_object_get(variant, "pixel"))
            add_badge(out, json_get_text(variant, "status"));
        text_add(out, "</td>");
        for (int column = 0; column < COLUMN_COUNT; column++)
            if (columns & 1u << column)
                add_between(out, wording_is_numeric[column] ? "<td class=\"number\">" : "<td>", row.cells[column],
                            "</td>");
    }
    text_add(out, "</tr></table></div>\n");
}

static void add_variant(text *out, arena *pool, const json_t *variant) {
    const json_t *figures = json_object_get(variant, wording_judged_at(variant));
    remark_list remarks = wording_remarks(pool, variant);
    EACH (check, variant, "checks")
        if (report_has_status(check, "pass"))
            LIST_ADD(remarks, (remark){"held", json_get_text(check, "expect")});
    if (!figures && !remarks.count) {
        free(remarks.items);
        return;
    }
    add_between(out, "<div class=\"variant\"><div><h3>", json_get_text(variant, "name"), " ");
    add_if_any(out, "<small>", json_get_text(variant, "title"), "</small>");
    text_add(out, "</h3>");
    add_remarks(out, remarks);
    text_add(out, "</div>");
    if (json_object_get(figures, "histogram")) {
        text_add(out, "<figure class=\"histogram\">");
        histogram_as_svg(out, figures, json_get_number(variant, "tolerance"));
        text_format(out, "<figcaption>Errors at %.0f %s</figcaption></figure>", json_get_number(figures, "count"),
                    wording_row(pool, variant).cells[COLUMN_SAMPLES]);
    }
    text_add(out, "</div>\n");
}

static void add_finding(text *out, const json_t *finding) {
    text_add(out, "<div class=\"finding\"><h3>");
    add_badge(out, json_get_text(finding, "severity"));
    add_between(out, " ", json_get_text(finding, "id"), "</h3>");
    add_between(out, "<dl><dt>found</dt><dd>", json_get_text(finding, "message"), "</dd>");
    add_if_any(out, "<dt>where</dt><dd>", json_get_text(finding, "where"), "</dd>");
    add_between(out, "<dt class=\"fix\">fix</dt><dd>", json_get_text(finding, "fix"), "</dd></dl></div>\n");
}

static void add_changed_pictures(text *out, arena *pool, const json_t *change) {
    static const char *const stages[] = {"before", "after", "difference"};
    const json_t *pictures = json_object_get(change, "pictures");
    if (!pictures)
        return;
    text_add(out, "<div class=\"change\">");
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        const char *caption = arena_format(pool, "%s, %s: %s", json_get_text(change, "variant"),
                                           json_get_text(change, "what"), stages[i]);
        text_add(out, "<figure>");
        add_picture(out, json_get_text(pictures, stages[i]), caption);
        add_between(out, "<figcaption>", caption, "</figcaption></figure>");
    }
    text_add(out, "</div>\n");
}

/* A list of the pictures, which page.js turns into the slider. */
static void add_slider(text *out, const json_t *result) {
    size_t count = 0;
    EACH (variant, result, "variants") {
        for (size_t i = 0; i < COUNT_OF(slider_views); i++) {
            const char *path = json_get_text(json_object_get(variant, "pictures"), slider_views[i]);
            if (!*path)
                continue;
            add_url(out, count++ ? "<a href=\"" : "<div class=\"slider\"><a href=\"", path, "\"");
            add_between(out, " data-variant=\"", json_get_text(variant, "name"), "\"");
            text_format(out, " data-view=\"%s\">", slider_views[i]);
            add_between(out, "", json_get_text(variant, "name"), "");
            text_format(out, ", %s</a>\n", slider_views[i]);
        }
    }
    text_add(out, count ? "</div>\n" : "");
}

static void add_result(text *out, const json_t *report, const json_t *result, size_t index) {
    arena pool = {0};
    bool many = json_array_size(json_object_get(report, "results")) > MOST_UNFOLDED || json_object_get(report, "sweep");
    text_format(out, "<details class=\"result\" id=\"result-%zu\"%s><summary><h2>", index + 1,
                many && report_has_status(result, "pass") && !report_count_warnings(result) ? "" : " open");
    add_badge(out, json_get_text(result, "status"));
    add_between(out, " ", wording_result_name(&pool, report, result), " ");
    add_if_any(out, "<small>", json_get_text(result, "title"), "</small>");
    add_between(out, "</h2></summary>\n<p class=\"input\">", json_get_text(result, "input"), "</p>\n");
    add_if_any(out, "<p class=\"description\">", json_get_text(result, "description"), "</p>\n");
    add_if_any(out, "<p class=\"message\">", json_get_text(result, "message"), "</p>\n");
    EACH (warning, result, "warnings")
        add_between(out, "<p class=\"message caution\">", report_string(warning), "</p>\n");
    add_table(out, &pool, result);
    add_remarks(out, wording_result_remarks(&pool, result));
    EACH (change, json_object_get(result, "stored"), "changes")
        add_changed_pictures(out, &pool, change);
    EACH (variant, result, "variants")
        if (!report_has_status(variant, "pass"))
            add_variant(out, &pool, variant);
    EACH (finding, result, "findings")
        add_finding(out, finding);
    add_figure(out, json_get_text(result, "figure"), "The figure");
    EACH (variant, result, "variants")
        if (report_has_status(variant, "pass"))
            add_variant(out, &pool, variant);
    add_slider(out, result);
    text_add(out, "</details>\n");
    arena_free(&pool);
}

static void add_contents(text *out, const json_t *report) {
    if (json_array_size(json_object_get(report, "results")) < 2 || json_object_get(report, "sweep"))
        return;
    text_add(out, "<nav>");
    for (size_t i = 0; i < COUNT_OF(status_order); i++) {
        EACH (result, report, "results") {
            if (!report_has_status(result, status_order[i]))
                continue;
            text_format(out, "<a class=\"%s\" href=\"#result-%zu\">", status_order[i], result_index + 1);
            add_between(out, "", json_get_text(result, "name"), "</a>\n");
        }
    }
    text_add(out, "</nav>\n");
}

static void add_header(text *out, const json_t *report) {
    arena pool = {0};
    const char *tally = wording_tally(&pool, report);
    text_format(out,
                "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>norma: %s</title>\n<style>\n%s</style></head>\n<body><header><h1>norma <span>%s</span></h1>\n",
                tally, embedded_text("report/page.css"), tally);
    const json_t *gl = json_object_get(report, "gl"), *sweep = json_object_get(report, "sweep");
    add_between(out, "<p>norma ", json_get_text(report, "version"), "");
    add_if_any(out, " on ", json_get_text(gl, "renderer"), "");
    add_if_any(out, ", through ", json_get_text(gl, "backend"), "");
    text_add(out, ". <a href=\"report.json\">report.json</a>");
    text_add(out, sweep ? " <a href=\"sweep.csv\">sweep.csv</a></p>\n" : "</p>\n");
    add_contents(out, report);
    EACH (best, sweep, "best")
        add_between(out, "<p class=\"best\">Best step for ", wording_best_step(&pool, best), "</p>\n");
    add_figure(out, json_get_text(sweep, "plot"), "The error at each value");
    text_add(out, "</header>\n");
    arena_free(&pool);
}

void report_as_html(text *out, const json_t *report) {
    add_header(out, report);
    for (size_t i = 0; i < COUNT_OF(status_order); i++)
        EACH (result, report, "results")
            if (report_has_status(result, status_order[i]))
                add_result(out, report, result, result_index);
    text_format(out, "<script>\n%s</script></body></html>\n", embedded_text("report/page.js"));
}
