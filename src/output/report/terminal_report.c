#include "output/report/terminal_report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "output/report/outcome.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/result_groups.h"
#include "output/report/suspect_layout.h"
#include "output/report/sweep.h"
#include "output/report/terminal_text.h"
#include "output/report/variant_table.h"

/* Any further ones are in the page and the JSON. */
enum { MOST_SUSPECTS = 3 };

/* Of files that simply pass. Past that, only their number is given. */
enum { MOST_PASSED_FILES = 20 };

static const char *look_of(outcome verdict) {
    return verdict <= OUTCOME_FAIL ? RED : verdict <= OUTCOME_KNOWN ? YELLOW : GREEN;
}

static const char *look_of_severity(const char *severity) {
    return !strcmp(severity, "error") ? RED : !strcmp(severity, "warning") ? YELLOW : DIM;
}

static void put_remarks(terminal *to, size_t indent, remark_list remarks) {
    for (size_t i = 0; i < remarks.count; i++)
        terminal_remark(to, indent, DIM, remarks.items[i]);
    free(remarks.items);
}

static void put_cells(terminal *to, const char *look, const char *const *cells, const size_t *widths) {
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (widths[column])
            terminal_cell(to, look, cells[column], widths[column], column_is_numeric[column]);
    terminal_end_line(to);
}

static void put_table(terminal *to, const json_t *report, const variant_table *table) {
    if (!table->count)
        return;
    size_t widths[COLUMN_COUNT] = {0};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        for (size_t i = 0; table->headings[column] && i <= table->count; i++) {
            size_t own = terminal_width(i < table->count ? table->rows[i].cells[column] : table->headings[column]);
            if (own > widths[column])
                widths[column] = own;
        }
    }
    terminal_spaces(to, 4);
    put_cells(to, DIM, table->headings, widths);
    for (const variant_row *row = table->rows; row < table->rows + table->count; row++) {
        outcome verdict = outcome_of(report, row->variant ? row->variant : row->result);
        terminal_spaces(to, 2);
        terminal_put(to, look_of(verdict), outcome_looks[verdict].sign);
        terminal_spaces(to, 1);
        put_cells(to, PLAIN, row->cells, widths);
    }
}

/* Among several results, one that passes has only its notes printed. */
static void put_variant(terminal *to, const json_t *report, const json_t *variant, const char *heading, json_t *said) {
    bool passed = report_has_status(variant, "pass");
    bool in_full = !passed || json_array_size(json_object_get(report, "results")) == 1;
    remark_list remarks = wording_remarks(&to->pool, variant);
    size_t kept = 0;
    for (size_t i = 0; i < remarks.count; i++)
        if (in_full || !strcmp(remarks.items[i].label, "note"))
            remarks.items[kept++] = remarks.items[i];
    remarks.count = kept;
    wording_drop_repeats(&to->pool, &remarks, heading, said);
    if (remarks.count) {
        text_add(to->out, "\n  ");
        terminal_put(to, passed ? BOLD : look_of(outcome_of(report, variant)), heading);
        terminal_end_line(to);
    }
    put_remarks(to, 4, remarks);
}

static void put_suspect(terminal *to, const json_t *suspect) {
    suspect_layout line = suspect_lay_out(&to->pool, suspect);
    text_add(to->out, "\n  ");
    terminal_put(to, BOLD, arena_format(&to->pool, "%s: ", line.place));
    terminal_put(to, PLAIN, line.message);
    terminal_end_line(to);
    if (!*line.marked)
        return;
    const char *number = arena_format(&to->pool, "  %5.0f", json_get_number(suspect, "line"));
    const char *gutter = arena_format(&to->pool, "%*s | ", (int)strlen(number), "");
    terminal_put(to, DIM, arena_format(&to->pool, "%s | ", number));
    terminal_put(to, PLAIN, line.before);
    terminal_put(to, RED, line.marked);
    terminal_put(to, PLAIN, line.after);
    char *caret = arena_format(&to->pool, "^%*s", (int)terminal_width(line.marked) - 1, "");
    memset(caret + 1, '~', strlen(caret + 1));
    const char *const below[][2] = {{RED, caret}, {GREEN, line.now}};
    for (size_t i = 0; i < COUNT_OF(below) && *below[i][1]; i++) {
        terminal_end_line(to);
        terminal_put(to, DIM, gutter);
        terminal_spaces(to, terminal_width(line.before));
        terminal_put(to, below[i][0], below[i][1]);
    }
    terminal_end_line(to);
}

static const char *path_in_folder(terminal *to, const char *path) {
    const char *folder = to->style->folder ? to->style->folder : "";
    return arena_format(&to->pool, "%s%s%s", folder, *folder && folder[strlen(folder) - 1] != '/' ? "/" : "", path);
}

static void put_findings(terminal *to, const json_t *result) {
    EACH (finding, result, "findings") {
        const char *severity = report_severity(finding);
        if (!strcmp(severity, "known"))
            continue;
        const char *sentence =
            arena_format(&to->pool, "%s: %s", json_get_text(finding, "id"), json_get_text(finding, "message"));
        terminal_remark(to, 2, look_of_severity(severity), (remark){severity, sentence});
        if (strcmp(severity, "info") != 0)
            put_remarks(to, 2, wording_finding_remarks(finding));
    }
}

static void put_heading(terminal *to, outcome verdict, const char *name, const char *title) {
    char *word = arena_format(&to->pool, "%s", verdict == OUTCOME_WARNING ? "warn" : outcome_looks[verdict].word);
    for (char *letter = word; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    terminal_cell(to, look_of(verdict), word, 0, false);
    terminal_cell(to, BOLD, name, 0, false);
    terminal_put(to, PLAIN, title);
    terminal_end_line(to);
}

/* An error's message goes to standard error, and a variant's is among its remarks. */
static const char *unsaid_message(const json_t *result) {
    EACH (variant, result, "variants")
        if (*json_get_text(variant, "message"))
            return "";
    return report_has_status(result, "error") ? "" : json_get_text(result, "message");
}

static void put_closing_remarks(terminal *to, const json_t *report, const json_t *result) {
    const remark own[] = {
        {"patch", suspect_patch_advice(&to->pool, result, path_in_folder(to, json_get_text(result, "patch")))},
        {"why", unsaid_message(result)},
        {"why", outcome_outside_reason(&to->pool, report, result)}};
    remark_list remarks = {0}, usual = wording_result_remarks(&to->pool, result);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (*own[i].text)
            LIST_ADD(remarks, own[i]);
    if ((remarks.count || usual.count) && json_object_get(result, "variants"))
        terminal_end_line(to);
    put_remarks(to, 2, remarks);
    put_remarks(to, 2, usual);
}

/* A mesh with nothing to remark on takes a line. */
static bool put_in_brief(terminal *to, const json_t *report, const json_t *result) {
    const json_t *variant = json_array_get(json_object_get(result, "variants"), 0), *figures = wording_figures(variant);
    if (!json_object_get(result, "draw") || outcome_of(report, result) != OUTCOME_PASS || !figures)
        return false;
    remark_list own = wording_remarks(&to->pool, variant), others = wording_result_remarks(&to->pool, result);
    free(own.items);
    free(others.items);
    if (own.count || others.count)
        return false;
    put_heading(
        to, OUTCOME_PASS, json_get_text(result, "name"),
        arena_format(&to->pool, "max %s at %.0f %s%s%s", readable_degrees(&to->pool, json_get_number(figures, "max")),
                     json_get_number(figures, "count"), wording_samples(variant),
                     wording_has_resolution(variant) ? ", resolution " : "", wording_resolution(&to->pool, variant)));
    return true;
}

/* `others` may be "". */
static void put_result(terminal *to, const json_t *report, const json_t *result, const char *others) {
    put_heading(to, outcome_of(report, result), json_get_text(result, "name"), json_get_text(result, "title"));
    size_t length_before = to->out->length;
    variant_table table = variant_table_of_result(&to->pool, result);
    put_table(to, report, &table);
    json_t *said = json_object();
    EACH (variant, result, "variants")
        put_variant(to, report, variant, json_get_text(variant, "name"), said);
    json_decref(said);
    EACH (suspect, result, "suspects")
        if (suspect_index < MOST_SUSPECTS)
            put_suspect(to, suspect);
    put_findings(to, result);
    put_closing_remarks(to, report, result);
    if (*others)
        terminal_remark(to, 2, DIM, (remark){"also", others});
    text_add(to->out, to->out->length > length_before ? "\n" : "");
}

/* The team has seen it before, so it takes a line. */
static void put_known(terminal *to, const json_t *report, const result_group *group) {
    const json_t *result = group->leader;
    const char *degrees = readable_degrees(&to->pool, outcome_degrees(result)), *why = "";
    EACH (variant, result, "variants")
        if (!*why)
            why = json_get_text(variant, "why");
    text line = {0};
    if (group->others.count)
        text_format(&line, "and %zu more: ", group->others.count);
    text_format(&line, "%s%s%s", outcome_reason(&to->pool, report, result), *degrees ? ", max " : "", degrees);
    if (*why)
        text_format(&line, " (%s)", why);
    put_heading(to, OUTCOME_KNOWN, json_get_text(result, "name"), readable_keep(&to->pool, &line));
}

static void put_group(terminal *to, const json_t *report, const result_group *group) {
    if (group->verdict == OUTCOME_KNOWN) {
        put_known(to, report, group);
    } else if (result_group_is_counted(group)) {
        put_heading(to, OUTCOME_PASS, json_get_text(group->leader, "input"), result_group_count(&to->pool, group));
        put_remarks(to, 2, result_group_notes(&to->pool, group));
    } else if (group->verdict != OUTCOME_PASS) {
        put_result(to, report, group->leader, result_group_others(&to->pool, group));
    } else {
        for (size_t i = 0; i <= group->others.count; i++) {
            const json_t *result = result_group_member(group, i);
            if (!put_in_brief(to, report, result))
                put_result(to, report, result, "");
        }
    }
}

static bool is_passed_file(const result_group *group) {
    return group->verdict == OUTCOME_PASS && !json_object_get(group->leader, "draw") &&
           !json_object_get(group->leader, "changes");
}

static void put_results(terminal *to, const json_t *report) {
    result_groups groups = result_groups_of(report);
    size_t passed_files = 0;
    for (size_t i = 0; i < groups.count; i++)
        passed_files += is_passed_file(&groups.items[i]);
    const bool counts_files = passed_files > MOST_PASSED_FILES;
    for (size_t i = 0; i < groups.count; i++) {
        if (!counts_files || !is_passed_file(&groups.items[i]))
            put_group(to, report, &groups.items[i]);
        arena_free(&to->pool);
    }
    if (counts_files)
        put_heading(to, OUTCOME_PASS, readable_count(&to->pool, passed_files, "input"), "");
    result_groups_free(&groups);
}

/* Each variant is explained once, at the first value where it does not pass. */
static void explain_sweep(terminal *to, const json_t *report, const variant_table *table) {
    json_t *said = json_object(), *explained = json_object();
    for (const variant_row *row = table->rows; row < table->rows + table->count; row++) {
        const char *name = row->cells[COLUMN_NAME];
        if (!row->variant || report_has_status(row->variant, "pass") || json_object_get(explained, name))
            continue;
        put_variant(to, report, row->variant, arena_format(&to->pool, "%s at %s", name, row->cells[COLUMN_VALUE]),
                    said);
        json_object_set_new(explained, name, json_true());
    }
    json_decref(explained);
    json_decref(said);
    EACH (result, report, "results")
        EACH (change, json_object_get(result, "stored"), "changes")
            terminal_remark(to, 2, RED,
                            (remark){"stored", arena_format(&to->pool, "at %s, %s", wording_swept_value(result),
                                                            wording_change(&to->pool, change))});
}

static void put_sweep(terminal *to, const json_t *report, const json_t *sweep) {
    const json_t *first = json_array_get(json_object_get(report, "results"), 0);
    put_heading(to, outcome_of(report, report), json_get_text(first, "input"), json_get_text(sweep, "key"));
    variant_table table = variant_table_of_sweep(&to->pool, report);
    put_table(to, report, &table);
    explain_sweep(to, report, &table);
    sweep_highlights highlights = sweep_list_highlights(&to->pool, report);
    for (size_t i = 0; i < highlights.count; i++) {
        text_add(to->out, i ? "  " : "\n  ");
        terminal_put(to, BOLD, highlights.items[i].sentence);
        terminal_end_line(to);
    }
    free(highlights.items);
    terminal_end_line(to);
}

/* After a long run, what it came to. */
static void put_kinds(terminal *to, const json_t *report) {
    kind_counts kinds = outcome_summary(&to->pool, report);
    size_t width = 0;
    for (size_t i = 0; i < kinds.count; i++)
        if (terminal_width(kinds.items[i].id) > width)
            width = terminal_width(kinds.items[i].id);
    for (size_t i = 0; i < kinds.count; i++) {
        const kind_count *kind = &kinds.items[i];
        terminal_spaces(to, 2);
        terminal_cell(to, look_of_severity(kind->severity), kind->severity, strlen("warning"), false);
        terminal_cell(to, PLAIN, kind->id, width, false);
        terminal_put(to, PLAIN, outcome_spread(&to->pool, report, kind));
        terminal_end_line(to);
    }
    text_add(to->out, kinds.count ? "\n" : "");
    free(kinds.items);
}

static void put_ending(terminal *to, const json_t *report) {
    size_t length = to->out->length;
    text_add(to->out, length > 1 && to->out->chars[length - 2] != '\n' ? "\n" : "");
    put_kinds(to, report);
    remark_list remarks = outcome_remarks(&to->pool, report);
    put_remarks(to, 0, remarks);
    text_add(to->out, remarks.count ? "\n" : "");
    if (*variant_table_legend(report)) {
        terminal_put(to, DIM, variant_table_legend(report));
        terminal_end_line(to);
    }
    terminal_put(to, look_of(outcome_of(report, report)), outcome_tally(&to->pool, report));
    if (to->style->folder)
        terminal_put(to, PLAIN, arena_format(&to->pool, ". See %s", path_in_folder(to, "index.html")));
    terminal_end_line(to);
}

void report_as_table(text *out, const json_t *report, const table_style *style) {
    terminal to = {.out = out, .style = style};
    const json_t *sweep = json_object_get(report, "sweep");
    if (sweep)
        put_sweep(&to, report, sweep);
    else
        put_results(&to, report);
    put_ending(&to, report);
    arena_free(&to.pool);
}
