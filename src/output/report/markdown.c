/* summary.md, for a pull request or a job summary: what needs attention in full, and what passed folded away. */
#include <stdlib.h>
#include <string.h>

#include "output/report/escape.h"
#include "output/report/formats.h"
#include "output/report/outcome.h"
#include "output/report/report.h"
#include "output/report/result_groups.h"
#include "output/report/suspect_layout.h"
#include "output/report/sweep.h"
#include "output/report/variant_table.h"

/* GitHub refuses a comment of more than 65,536 characters. */
enum { MOST_BYTES = 60000, MOST_REMARKS = 50 };

static const char *mark_of(const json_t *report, const json_t *judged) {
    return outcome_looks[outcome_of(report, judged)].emoji;
}

static void add_between(text *out, const char *before, const char *string, const char *after) {
    text_add(out, before);
    escape_markdown(out, string);
    text_add(out, after);
}

/* Code is in tags rather than backticks, inside which nothing could be escaped. */
static void add_prose(text *out, const char *before, const char *sentence, const char *after) {
    if (!*sentence)
        return;
    text_add(out, before);
    escape_prose(out, sentence, escape_markdown, "<code>", "</code>");
    text_add(out, after);
}

static void add_remarks(text *out, remark_list remarks, const char *indent) {
    for (size_t i = 0; i < remarks.count && i < MOST_REMARKS; i++) {
        text_format(out, "%s- %s: ", indent, remarks.items[i].label);
        if (wording_is_verbatim(remarks.items[i]))
            add_between(out, "<code>", remarks.items[i].text, "</code>");
        else
            add_prose(out, "", remarks.items[i].text, "");
        text_add(out, "\n");
    }
    if (remarks.count > MOST_REMARKS)
        text_format(out, "%s- and %zu more\n", indent, remarks.count - MOST_REMARKS);
    free(remarks.items);
}

static void add_cells(text *out, const variant_table *table, const char *mark, const char *const *cells) {
    text_format(out, "| %s |", mark);
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (table->headings[column])
            add_between(out, " ", cells[column], " |");
    text_add(out, "\n");
}

static void add_table(text *out, const json_t *report, const variant_table *table) {
    if (!table->count)
        return;
    add_cells(out, table, "", table->headings);
    text_add(out, "|-|");
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (table->headings[column])
            text_add(out, column_is_numeric[column] ? "-:|" : "-|");
    text_add(out, "\n");
    for (const variant_row *row = table->rows; row < table->rows + table->count; row++)
        add_cells(out, table, mark_of(report, row->variant), row->cells);
    text_add(out, "\n");
}

static void add_variants(text *out, arena *pool, const json_t *result) {
    json_t *said = json_object();
    EACH (variant, result, "variants") {
        if (report_has_status(variant, "pass") && !json_array_size(json_object_get(variant, "notes")))
            continue;
        remark_list remarks = wording_remarks(pool, variant);
        wording_drop_repeats(pool, &remarks, json_get_text(variant, "name"), said);
        if (remarks.count)
            add_between(out, "- Variant **", json_get_text(variant, "name"), "**\n");
        add_remarks(out, remarks, "  ");
    }
    json_decref(said);
}

static void add_suspects(text *out, arena *pool, const json_t *result) {
    EACH (suspect, result, "suspects") {
        suspect_layout line = suspect_lay_out(pool, suspect);
        add_between(out, "- **", line.place, "**");
        add_prose(out, " ", line.message, "");
        if (*line.marked) {
            add_between(out, "<br><code>", line.before, "");
            add_between(out, "<b>", line.marked, "</b>");
            add_between(out, "", line.after, "</code>");
        }
        text_add(out, "\n");
    }
    add_prose(out, "- patch: ", suspect_patch_advice(pool, result, json_get_text(result, "patch")), "\n");
}

static void add_findings(text *out, const json_t *result) {
    EACH (finding, result, "findings") {
        if (!strcmp(report_severity(finding), "known"))
            continue;
        add_between(out, "- **", json_get_text(finding, "id"), "**");
        add_between(out, " (", report_severity(finding), ")");
        add_prose(out, " ", json_get_text(finding, "message"), "");
        text_add(out, "\n");
        add_remarks(out, wording_finding_remarks(finding), "  ");
    }
}

static void add_result(text *out, const json_t *report, const json_t *result, const char *others) {
    arena pool = {0};
    text_format(out, "### %s", mark_of(report, result));
    add_between(out, " ", wording_result_name(&pool, report, result), "");
    if (*json_get_text(result, "title"))
        add_between(out, ": ", json_get_text(result, "title"), "");
    text_add(out, "\n\n");
    add_prose(out, "**Why:** ", json_get_text(result, "message"), "\n\n");
    add_prose(out, "**Why:** ", outcome_outside_reason(&pool, report, result), "\n\n");
    variant_table table = variant_table_of_result(&pool, result);
    add_table(out, report, &table);
    size_t length_before = out->length;
    add_variants(out, &pool, result);
    add_suspects(out, &pool, result);
    add_findings(out, result);
    EACH (warning, result, "warnings")
        add_prose(out, "- warning: ", report_string(warning), "\n");
    add_remarks(out, wording_result_remarks(&pool, result), "");
    add_prose(out, "- also: ", others, "\n");
    text_add(out, out->length > length_before ? "\n" : "");
    arena_free(&pool);
}

static void add_group(text *out, const json_t *report, const result_group *group) {
    arena pool = {0};
    if (result_group_is_counted(group)) {
        text_format(out, "### %s", outcome_looks[OUTCOME_PASS].emoji);
        add_between(out, " ", json_get_text(group->leader, "input"), "\n\n");
        add_between(out, "", result_group_count(&pool, group), "\n\n");
        add_remarks(out, result_group_notes(&pool, group), "");
        text_add(out, "\n");
    } else if (group->verdict != OUTCOME_PASS) {
        add_result(out, report, group->leader, result_group_others(&pool, group));
    } else {
        for (size_t i = 0; i <= group->others.count; i++)
            add_result(out, report, result_group_member(group, i), "");
    }
    arena_free(&pool);
}

/* Those with outcomes from `first` to `last`, in that order. Returns how many there was no room for. */
static size_t add_results(text *out, const json_t *report, outcome first, outcome last, size_t room) {
    result_groups groups = result_groups_of(report);
    size_t left_out = 0;
    for (const result_group *group = groups.items; group < groups.items + groups.count; group++) {
        if (group->verdict < first || group->verdict > last)
            continue;
        text section = {0};
        add_group(&section, report, group);
        if (out->length + section.length <= room)
            text_add(out, text_string(&section));
        else
            left_out += 1 + group->others.count;
        free(section.chars);
    }
    result_groups_free(&groups);
    return left_out;
}

static void add_opening(text *out, const json_t *report) {
    arena pool = {0};
    text_format(out, "## %s norma: %s\n\n", mark_of(report, report), outcome_tally(&pool, report));
    add_prose(out, "", variant_table_legend(report), "\n\n");
    size_t length_before = out->length;
    sweep_highlights highlights = sweep_list_highlights(&pool, report);
    for (size_t i = 0; i < highlights.count; i++)
        add_between(out, "- ", highlights.items[i].sentence, "\n");
    kind_counts kinds = outcome_summary(&pool, report);
    for (size_t i = 0; i < kinds.count; i++) {
        add_between(out, "- **", kinds.items[i].id, "**");
        add_between(out, " (", kinds.items[i].severity, ")");
        add_between(out, " ", outcome_spread(&pool, report, &kinds.items[i]), "\n");
    }
    add_remarks(out, outcome_remarks(&pool, report), "");
    text_add(out, out->length > length_before ? "\n" : "");
    free(highlights.items);
    free(kinds.items);
    arena_free(&pool);
}

void report_as_markdown(text *out, const json_t *report) {
    add_opening(out, report);
    size_t left_out = add_results(out, report, OUTCOME_ERROR, OUTCOME_WARNING, MOST_BYTES);
    text passed = {0};
    size_t room = out->length < MOST_BYTES ? MOST_BYTES - out->length : 0;
    left_out += add_results(&passed, report, OUTCOME_KNOWN, OUTCOME_DRAWN, room);
    if (passed.length)
        text_format(out, "<details><summary>What passed</summary>\n\n%s</details>\n", text_string(&passed));
    if (left_out)
        text_format(out, "\nThere is no room here for %zu of the results; index.html has them all.\n", left_out);
    free(passed.chars);
}
