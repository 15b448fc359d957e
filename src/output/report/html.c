/* index.html: one file that needs no network or server. It holds every verdict and figure as plain HTML, and the
 * scripts in viewer/ make a place to work of that. */
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "output/figure/color_ramp.h"
#include "output/report/formats.h"
#include "output/report/html_result.h"
#include "output/report/markup.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/sweep.h"

enum { RAMP_STOPS = 48, MOST_OPEN_REMARKS = 4 };

typedef LIST(const json_t *) result_order;

static bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return string_starts_with(name, "output/viewer/") && dot && !strcmp(dot, extension);
}

static void add_styles(text *out) {
    for (const embedded_file *file = embedded_files; file->name; file++)
        if (has_extension(file->name, ".css"))
            text_add(out, file->bytes);
}

/* A page on file: may not import modules, so they are joined into one, less their lines of `import`. */
static void add_module(text *out, const char *source) {
    while (*source) {
        size_t length = strcspn(source, "\n");
        length += source[length] == '\n';
        if (!string_starts_with(source, "import "))
            text_add_bytes(out, source, length);
        source += length;
    }
}

static void add_script(text *out) {
    static const char last[] = "output/viewer/main.js";
    for (const embedded_file *file = embedded_files; file->name; file++)
        if (has_extension(file->name, ".js") && strcmp(file->name, last) != 0)
            add_module(out, file->bytes);
    add_module(out, embedded_text(last));
}

/* As the Ramp of viewer/types.d.ts, so that the page colours angles as the pictures do. */
static void add_ramp(text *out) {
    text_format(out, "{\"least\":%g,\"most\":%g,\"colors\":[", RAMP_LEAST_DEGREES, RAMP_MOST_DEGREES);
    for (int i = 0; i < RAMP_STOPS; i++) {
        uint8_t color[4];
        ramp_color((float)ramp_degrees(i / (RAMP_STOPS - 1.0)), color);
        text_format(out, "%s[%d,%d,%d]", i ? "," : "", color[0], color[1], color[2]);
    }
    text_add(out, "]}");
}

/* Failures first; but a sweep keeps the order of its values. */
static result_order order_results(const json_t *report) {
    result_order ordered = {0};
    bool is_sweep = json_object_get(report, "sweep");
    for (outcome verdict = 0; verdict < OUTCOME_COUNT; verdict++)
        EACH (result, report, "results")
            if (is_sweep ? verdict == 0 : outcome_of(report, result) == verdict)
                LIST_ADD(ordered, result);
    return ordered;
}

/* A row has room for a reason only if that does not spell out the input's folder again. */
static const char *without_folder(arena *pool, const char *reason, const char *input) {
    const char *folder = arena_copy(pool, input, (size_t)(path_base_name(input) - input));
    text shorter = {0};
    for (const char *at = reason; *at;) {
        const bool starts_word = at == reason || strchr(" '`", at[-1]);
        if (*folder && starts_word && string_starts_with(at, folder))
            at += strlen(folder);
        else
            text_add_bytes(&shorter, at++, 1);
    }
    return readable_keep(pool, &shorter);
}

/* What a button that filters by a kind of fault has in common with the entries that it keeps. */
static const char *filter_of(arena *pool, const char *id, const char *severity) {
    return strcmp(severity, "error") ? arena_format(pool, "%s-%s", id, severity) : id;
}

static void add_entry(text *out, const json_t *report, const json_t *result) {
    arena pool = {0};
    const outcome verdict = outcome_of(report, result);
    const outcome_look *look = &outcome_looks[verdict];
    markup_url(out, "<li><a href=\"#", markup_anchor(&pool, report, result), "\"");
    /* The buttons that filter by these count what the header counts. */
    markup_text(out, " data-statuses=\"", verdict == OUTCOME_DRAWN ? look->word : outcome_status(result),
                report_count_warnings(result) ? " warning\"" : "\"");
    text_add(out, " data-kinds=\"");
    json_t *kinds = outcome_kinds(result);
    for (void *kind = json_object_iter(kinds); kind; kind = json_object_iter_next(kinds, kind))
        markup_text(out, "", filter_of(&pool, json_object_iter_key(kind), report_string(json_object_iter_value(kind))),
                    " ");
    json_decref(kinds);
    text_format(out, "\"><i class=\"%s\" role=\"img\" aria-label=\"%s\">%s</i>", look->word, look->word, look->sign);
    const char *title = markup_title(&pool, report, result), *last = path_base_name(title);
    markup_text(out, "<b title=\"", title, "\">");
    if (last > title)
        markup_text(out, "<span><bdi>", arena_copy(&pool, title, (size_t)(last - title)), "</bdi></span>");
    markup_text(out, "", last, "</b>");
    markup_text(out, "<span class=\"number\" title=\"The greatest error\">",
                readable_degrees(&pool, outcome_degrees(result)), "</span>");
    const char *reason = without_folder(&pool, outcome_reason(&pool, report, result), json_get_text(result, "input"));
    bool has_title = !*reason && !json_object_get(report, "sweep");
    markup_prose(out, "<small>", has_title ? json_get_text(result, "title") : reason, "</small>");
    text_add(out, "</a></li>\n");
    arena_free(&pool);
}

static void add_kinds(text *out, arena *pool, const json_t *report) {
    kind_counts kinds = outcome_count_kinds(pool, report);
    text_add(out, "<div class=\"kinds\">");
    for (size_t i = 0; i < kinds.count; i++) {
        const kind_count *kind = &kinds.items[i];
        markup_text(out, "<button disabled class=\"", kind->severity, "\"");
        markup_text(out, " value=\"", filter_of(pool, kind->id, kind->severity), "\"");
        markup_text(out, " title=\"", outcome_spread(pool, report, kind), "\">");
        markup_text(out, "", kind->id, arena_format(pool, " <small>%zu</small></button>\n", kind->results));
    }
    text_add(out, "</div>");
    free(kinds.items);
}

static void add_overview(text *out, arena *pool, const json_t *report, const result_order *results) {
    if (results->count < 2)
        return;
    text_add(out, "<nav aria-label=\"Results\">");
    add_kinds(out, pool, report);
    text_add(out, "<ul>\n");
    for (size_t i = 0; i < results->count; i++)
        add_entry(out, report, results->items[i]);
    text_add(out, "</ul></nav>\n");
}

static void add_sweep(text *out, arena *pool, const json_t *report) {
    if (!json_object_get(report, "sweep"))
        return;
    sweep_highlights highlights = sweep_list_highlights(pool, report);
    text_add(out, "<section class=\"sweep\"><ul>");
    for (size_t i = 0; i < highlights.count; i++) {
        markup_url(out, "<li><a href=\"#", markup_anchor(pool, report, highlights.items[i].result), "\">");
        markup_text(out, "", highlights.items[i].sentence, "</a></li>\n");
    }
    text_add(out, "<li class=\"to-plot\"><a href=\"#\">Show the plot</a></li></ul>");
    markup_figure(out, json_get_text(json_object_get(report, "sweep"), "plot"), "The error at each value", false);
    text_add(out, "</section>\n");
    free(highlights.items);
}

/* The terminal's closing line, but it counts results that have warnings, as the list's button does. */
static const char *headline(arena *pool, const json_t *report) {
    if (json_array_size(json_object_get(report, "results")) < 2)
        return outcome_tally(pool, report);
    size_t warned = 0;
    EACH (result, report, "results")
        warned += report_count_warnings(result) > 0;
    const char *statuses = outcome_count_statuses(pool, report);
    return warned ? arena_format(pool, "%s; %zu %s warnings", statuses, warned, warned == 1 ? "has" : "have")
                  : statuses;
}

static void add_sweep_files(text *out, const json_t *sweep) {
    if (!sweep)
        return;
    text_add(out, " <a href=\"sweep.csv\">sweep.csv</a>");
    EACH (plot, sweep, "plots") {
        markup_url(out, " <a href=\"", report_string(plot), "\">");
        markup_text(out, "", report_string(plot), "</a>");
    }
    if (json_object_get(sweep, "animation")) {
        markup_url(out, " <a href=\"", json_get_text(sweep, "animation"), "\">");
        markup_text(out, "", json_get_text(sweep, "animation"), "</a>");
    }
}

static void add_header(text *out, arena *pool, const json_t *report) {
    const json_t *gl = json_object_get(report, "gl");
    text_format(out, "<header><h1><a href=\"#\">norma</a> <span class=\"%s\">%s</span></h1>\n",
                outcome_looks[outcome_of(report, report)].word, headline(pool, report));
    markup_text(out, "<p>norma ", json_get_text(report, "version"), "");
    markup_prose(out, " ", json_get_text(report, "command"), "");
    text_add(out, json_is_true(json_object_get(report, "strict")) ? " --strict" : "");
    markup_prose(out, " on ", json_get_text(gl, "renderer"), "");
    markup_prose(out, ", through ", json_get_text(gl, "backend"), "");
    text_add(out, ". <a href=\"report.json\">report.json</a>");
    add_sweep_files(out, json_object_get(report, "sweep"));
    text_add(out, "</p>\n");
    remark_list remarks = outcome_remarks(pool, report);
    /* With no result, the reasons are all that the page has to say. */
    bool folded = remarks.count > MOST_OPEN_REMARKS && json_array_size(json_object_get(report, "results"));
    if (folded)
        markup_text(out, "<details><summary>",
                    json_object_get(report, "baseline") ? "The baseline, and what was left out" : "What was left out",
                    "</summary>");
    markup_remarks(out, remarks);
    text_add(out, folded ? "</details></header>\n" : "</header>\n");
}

void report_as_html(text *out, const json_t *report) {
    arena pool = {0};
    text_format(out,
                "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>norma: %s</title>\n<style>\n",
                outcome_tally(&pool, report));
    add_styles(out);
    /* Said at once, so that the browser never lays out the results that are not on show. */
    text_add(out, "</style>\n<script>document.documentElement.className = \"scripted\";</script>\n"
                  "</head>\n<body data-ramp='");
    add_ramp(out);
    text_add(out, "'>\n");
    add_header(out, &pool, report);
    add_sweep(out, &pool, report);
    result_order results = order_results(report);
    add_overview(out, &pool, report, &results);
    text_add(out, "<main>\n");
    for (size_t i = 0; i < results.count; i++)
        html_add_result(out, report, results.items[i]);
    text_add(out, "</main>\n<script type=\"module\">\n");
    add_script(out);
    text_add(out, "</script></body></html>\n");
    free(results.items);
    arena_free(&pool);
}
