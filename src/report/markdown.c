/* summary.md, for a pull request or a job summary: what failed in full, and what passed folded away. */
#include <stdlib.h>
#include <string.h>

#include "report/escape.h"
#include "report/formats.h"
#include "report/report.h"
#include "report/wording.h"

/* GitHub refuses a comment of more than 65,536 characters. */
enum { MOST_BYTES = 60000 };

static const char *mark_of(const json_t *object) {
    return report_has_status(object, "pass") ? "✅" : report_has_status(object, "inconclusive") ? "❔" : "❌";
}

static void add_between(text *out, const char *before, const char *string, const char *after) {
    text_add(out, before);
    escape_markdown(out, string);
    text_add(out, after);
}

static void add_remarks(text *out, remark_list remarks, const char *indent) {
    for (size_t i = 0; i < remarks.count; i++) {
        text_format(out, "%s- %s", indent, remarks.items[i].label);
        add_between(out, ": ", remarks.items[i].text, "\n");
    }
    free(remarks.items);
}

static void add_table(text *out, arena *pool, const json_t *result) {
    unsigned columns = wording_columns(pool, result);
    if (!columns)
        return;
    text_add(out, "| |");
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (columns & 1u << column)
            text_format(out, " %s |", wording_headings[column]);
    text_add(out, "\n|-|");
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (columns & 1u << column)
            text_add(out, wording_is_numeric[column] ? "-:|" : "-|");
    EACH (variant, result, "variants") {
        variant_row row = wording_row(pool, variant);
        text_format(out, "\n| %s |", mark_of(variant));
        for (int column = 0; column < COLUMN_COUNT; column++)
            if (columns & 1u << column)
                add_between(out, " ", row.cells[column], " |");
    }
    text_add(out, "\n\n");
}

static void add_result(text *out, const json_t *report, const json_t *result) {
    arena pool = {0};
    text_format(out, "### %s", mark_of(result));
    add_between(out, " ", wording_result_name(&pool, report, result), "");
    if (*json_get_text(result, "title"))
        add_between(out, ": ", json_get_text(result, "title"), "");
    text_add(out, "\n\n");
    if (*json_get_text(result, "message"))
        add_between(out, "**Why:** ", json_get_text(result, "message"), "\n\n");
    add_table(out, &pool, result);
    size_t length_before = out->length;
    EACH (variant, result, "variants") {
        if (report_has_status(variant, "pass"))
            continue;
        add_between(out, "- Variant **", json_get_text(variant, "name"), "**\n");
        add_remarks(out, wording_remarks(&pool, variant), "  ");
    }
    EACH (finding, result, "findings") {
        add_between(out, "- **", json_get_text(finding, "id"), "**");
        add_between(out, " (", json_get_text(finding, "severity"), ")");
        add_between(out, " ", json_get_text(finding, "message"), "\n");
        add_between(out, "  - where: ", json_get_text(finding, "where"), "\n");
        add_between(out, "  - fix: ", json_get_text(finding, "fix"), "\n");
    }
    EACH (warning, result, "warnings")
        add_between(out, "- warning: ", report_string(warning), "\n");
    add_remarks(out, wording_result_remarks(&pool, result), "");
    text_add(out, out->length > length_before ? "\n" : "");
    arena_free(&pool);
}

/* Returns how many there was no room for. */
static size_t add_results(text *out, const json_t *report, bool passed, size_t room) {
    size_t left_out = 0;
    EACH (result, report, "results") {
        if (report_has_status(result, "pass") != passed)
            continue;
        text section = {0};
        add_result(&section, report, result);
        if (out->length + section.length <= room)
            text_add(out, text_string(&section));
        else
            left_out++;
        free(section.chars);
    }
    return left_out;
}

void report_as_markdown(text *out, const json_t *report) {
    arena pool = {0};
    text_format(out, "## %s norma: %s\n\n", mark_of(report), wording_tally(&pool, report));
    EACH (best, json_object_get(report, "sweep"), "best")
        add_between(out, "Best step for ", wording_best_step(&pool, best), "\n\n");
    size_t left_out = add_results(out, report, false, MOST_BYTES);
    text passed = {0};
    left_out += add_results(&passed, report, true, out->length < MOST_BYTES ? MOST_BYTES - out->length : 0);
    if (passed.length)
        text_format(out, "<details><summary>What passed</summary>\n\n%s</details>\n", text_string(&passed));
    if (left_out)
        text_format(out, "\nThere is no room here for %zu of the results; index.html has them all.\n", left_out);
    free(passed.chars);
    arena_free(&pool);
}
