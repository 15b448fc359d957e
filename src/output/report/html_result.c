#include "output/report/html_result.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "geometry/image/picture_kinds.h"
#include "output/figure/readout.h"
#include "output/report/histogram.h"
#include "output/report/markup.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/suspect_layout.h"
#include "output/report/variant_table.h"

/* A variant that passes without being right does not get the green of one that is. */
static void add_variant_badge(text *out, const json_t *report, const json_t *variant) {
    const char *word = outcome_looks[outcome_of(report, variant)].word, *qualifier = readout_pass_qualifier(variant);
    markup_badge(out, *qualifier ? "neutral" : word,
                 !strcmp(qualifier, "expected") ? "meant to be wrong"
                 : *qualifier                   ? qualifier
                                                : word);
}

static void add_row(text *out, arena *pool, const json_t *report, const variant_table *table, const variant_row *row) {
    text_add(out, "<tr><td class=\"verdict\">");
    add_variant_badge(out, report, row->variant);
    text_add(out, "</td>");
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (!table->headings[column])
            continue;
        markup_text(out, "<td data-label=\"", table->headings[column], "\"");
        /* The badge has said why it passes. */
        const char *cell = column == COLUMN_CAUSE ? wording_cause_ids(pool, row->variant, " or ") : row->cells[column];
        markup_text(out, column_is_numeric[column] ? " class=\"number\">" : ">", cell, "</td>");
    }
    text_add(out, "</tr>\n");
}

static void add_table(text *out, arena *pool, const json_t *report, const json_t *result) {
    variant_table table = variant_table_of_result(pool, result);
    if (!table.headings[COLUMN_SAMPLES])
        return;
    text_add(out, "<table><thead><tr><td></td>");
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (table.headings[column])
            markup_text(out, column_is_numeric[column] ? "<th class=\"number\">" : "<th>", table.headings[column],
                        "</th>");
    text_add(out, "</tr></thead><tbody>\n");
    for (size_t i = 0; i < table.count; i++)
        add_row(out, pool, report, &table, &table.rows[i]);
    text_add(out, "</tbody></table>\n");
    markup_prose(out, "<p class=\"legend\">", variant_table_legend(report), "</p>\n");
}

static void add_variant(text *out, arena *pool, const json_t *report, const json_t *variant, json_t *said) {
    const json_t *figures = wording_figures(variant);
    remark_list remarks = wording_remarks(pool, variant);
    wording_drop_repeats(pool, &remarks, json_get_text(variant, "name"), said);
    EACH (check, *readout_pass_qualifier(variant) ? NULL : variant, "checks")
        if (report_has_status(check, "pass"))
            LIST_ADD(remarks, (remark){"held", arena_format(pool, "`%s`", json_get_text(check, "expect"))});
    if (!figures && !remarks.count) {
        free(remarks.items);
        return;
    }
    text_add(out, "<div class=\"variant\"><div><h3>");
    add_variant_badge(out, report, variant);
    markup_text(out, " ", json_get_text(variant, "name"), " ");
    markup_text(out, "<small>", json_get_text(variant, "title"), "</small></h3>");
    markup_remarks(out, remarks);
    text_add(out, "</div>");
    if (json_object_get(figures, "histogram")) {
        text_add(out, "<figure class=\"histogram\">");
        histogram_as_svg(out, figures, json_get_number(variant, "tolerance"));
        text_format(out, "<figcaption>Errors at %.0f %s</figcaption></figure>", json_get_number(figures, "count"),
                    wording_samples(variant));
    }
    text_add(out, "</div>\n");
}

static void add_diff(text *out, arena *pool, const char *diff) {
    if (!*diff)
        return;
    text_add(out, "<pre class=\"diff\">");
    while (*diff) {
        size_t length = strcspn(diff, "\n");
        bool is_header = string_starts_with(diff, "--- ") || string_starts_with(diff, "+++ ") || *diff == '@';
        const char *tag = is_header ? "small" : *diff == '+' ? "ins" : *diff == '-' ? "del" : "span";
        text_format(out, "<%s>", tag);
        markup_text(out, "", arena_copy(pool, diff, length), arena_format(pool, "</%s>\n", tag));
        diff += length + (diff[length] == '\n');
    }
    text_add(out, "</pre>\n");
}

static void add_suspects(text *out, arena *pool, const json_t *result) {
    EACH (suspect, result, "suspects") {
        suspect_layout line = suspect_lay_out(pool, suspect);
        markup_text(out, "<div class=\"suspect\"><p><b>", line.place, "</b>");
        markup_prose(out, " ", line.message, "");
        text_add(out, "</p>");
        if (*line.marked) {
            markup_text(out, "<pre>", line.before, "");
            markup_text(out, "<mark>", line.marked, "</mark>");
            markup_text(out, "", line.after, "</pre>");
        }
        if (*line.now && !json_object_get(result, "diff"))
            markup_text(out, "<p>Try <code>", line.now, "</code></p>");
        text_add(out, "</div>\n");
    }
    const char *patch = json_get_text(result, "patch");
    if (!*patch)
        return;
    markup_url(out, "<div class=\"suspect\"><p><a href=\"", patch, "\">");
    markup_text(out, "<b>", patch, "</b></a>");
    markup_prose(out, " ", suspect_patch_advice(pool, result, "it"), "");
    text_add(out, "</p>");
    add_diff(out, pool, json_get_text(result, "diff"));
    text_add(out, "</div>\n");
}

static void add_finding(text *out, const json_t *finding) {
    text_add(out, "<div class=\"finding\"><h3>");
    markup_badge(out, report_severity(finding), report_severity(finding));
    markup_text(out, " ", json_get_text(finding, "id"), "</h3>");
    markup_prose(out, "<p>", json_get_text(finding, "message"), "</p>");
    markup_remarks(out, wording_finding_remarks(finding));
    text_add(out, "</div>\n");
}

static void add_changed_pictures(text *out, arena *pool, const json_t *change) {
    static const char *const stages[] = {"before", "after", "difference"};
    const json_t *pictures = json_object_get(change, "pictures");
    if (!pictures)
        return;
    text_add(out, "<div class=\"change\">");
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        markup_figure(out, json_get_text(pictures, stages[i]),
                      arena_format(pool, "%s, %s: %s", json_get_text(change, "variant"), json_get_text(change, "what"),
                                   stages[i]),
                      true);
    text_add(out, "</div>\n<p class=\"legend difference-key\">In the difference: <span class=\"changed\">changed, and "
                  "the deeper the red the more</span> <span class=\"unchanged\">unchanged, or within the "
                  "tolerance</span></p>\n");
}

/* As the Variant of viewer/types.d.ts. */
static char *describe_for_viewer(const json_t *variant) {
    const json_t *figures = readout_worst(variant);
    json_t *facts = json_pack("{ss ss sO* sO* sO* sO* sO* sO* sO*}", "name", json_get_text(variant, "name"), "status",
                              json_get_text(variant, "status"), "tolerance", json_object_get(variant, "tolerance"),
                              "max", json_object_get(figures, "max"), "maxInPicture",
                              json_object_get(json_object_get(variant, "pixel"), "max"), "worst",
                              json_object_get(figures, "worst"), "mark", json_object_get(variant, "mark"), "pose",
                              json_object_get(variant, "pose"), "pictures", json_object_get(variant, "pictures"));
    if (!strcmp(readout_pass_qualifier(variant), "expected"))
        json_object_set_new(facts, "meantToBeWrong", json_true());
    char *dumped = json_dumps(facts, JSON_COMPACT | JSON_REAL_PRECISION(7));
    json_decref(facts);
    return dumped;
}

/* A link to each of the variants' files. The page's script makes the viewer from it. */
static void add_pictures(text *out, const json_t *report, const json_t *result) {
    static const char *const extras[][2] = {{"reference_exr", "reference as EXR"}, {"reference_camera", "camera"}};
    size_t count = 0;
    EACH (variant, result, "variants") {
        const json_t *pictures = json_object_get(variant, "pictures");
        char *facts = json_object_size(pictures) ? describe_for_viewer(variant) : NULL;
        if (!facts)
            continue;
        text_add(out, count++ ? "" : "<div class=\"pictures\"><details><summary>The pictures as files</summary>\n");
        markup_text(out, "<p data-variant=\"", facts, "\">");
        add_variant_badge(out, report, variant);
        markup_text(out, " ", json_get_text(variant, "name"), ":");
        for (size_t i = 0; i < VIEW_COUNT + COUNT_OF(extras); i++) {
            const char *key = i < VIEW_COUNT ? view_names[i] : extras[i - VIEW_COUNT][0];
            if (!*json_get_text(pictures, key))
                continue;
            markup_url(out, " <a href=\"", json_get_text(pictures, key), "\">");
            markup_text(out, "", i < VIEW_COUNT ? key : extras[i - VIEW_COUNT][1], "</a>");
        }
        text_add(out, "</p>\n");
        free(facts);
    }
    text_add(out, count ? "</details></div>\n" : "");
}

static void add_heading(text *out, arena *pool, const json_t *report, const json_t *result) {
    const char *word = outcome_looks[outcome_of(report, result)].word, *anchor = markup_anchor(pool, report, result);
    markup_text(out, "<section class=\"result\" id=\"", anchor, "\"><h2 tabindex=\"-1\">");
    markup_badge(out, word, word);
    markup_url(out, " <a href=\"#", anchor, "\">");
    markup_text(out, "", markup_title(pool, report, result), "</a> ");
    const char *title = json_get_text(result, "title"), *input = json_get_text(result, "input");
    markup_text(out, "<small>", strcmp(title, path_base_name(input)) ? title : "", "</small></h2>\n");
    markup_text(out, "<p class=\"input\">", input, "</p>\n");
    markup_prose(out, "<p class=\"description\">", json_get_text(result, "description"), "</p>\n");
    markup_prose(out, "<p class=\"message\">", json_get_text(result, "message"), "</p>\n");
    markup_prose(out, "<p class=\"message\">", outcome_outside_reason(pool, report, result), "</p>\n");
    EACH (warning, result, "warnings")
        markup_prose(out, "<p class=\"message caution\">", report_string(warning), "</p>\n");
}

void html_add_result(text *out, const json_t *report, const json_t *result) {
    arena pool = {0};
    json_t *said = json_object();
    add_heading(out, &pool, report, result);
    add_table(out, &pool, report, result);
    /* An edit is the first thing to read. Lines that only play a part say less than the cause and the pictures. */
    const bool has_edit = *json_get_text(json_array_get(json_object_get(result, "suspects"), 0), "now") ||
                          json_object_get(result, "patch");
    if (has_edit)
        add_suspects(out, &pool, result);
    bool explained = false;
    /* The first failure is explained above the pictures, and the rest below, so that the pictures stay in reach. */
    text below = {0};
    EACH (variant, result, "variants") {
        if (report_has_status(variant, "pass"))
            continue;
        add_variant(explained ? &below : out, &pool, report, variant, said);
        explained = true;
    }
    EACH (finding, result, "findings")
        add_finding(out, finding);
    markup_remarks(out, wording_result_remarks(&pool, result));
    EACH (change, json_object_get(result, "stored"), "changes")
        add_changed_pictures(out, &pool, change);
    add_pictures(out, report, result);
    if (!has_edit)
        add_suspects(out, &pool, result);
    text_add(out, text_string(&below));
    EACH (variant, result, "variants")
        if (report_has_status(variant, "pass"))
            add_variant(out, &pool, report, variant, said);
    markup_figure(out, json_get_text(result, "figure"), "The figure", false);
    text_add(out, "</section>\n");
    free(below.chars);
    json_decref(said);
    arena_free(&pool);
}
