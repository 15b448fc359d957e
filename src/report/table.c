#include "report/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/escape.h"
#include "report/report.h"
#include "report/wording.h"

/* SGR parameters. */
#define PLAIN ""
#define BOLD "1"
#define DIM "2"
#define RED "1;31"
#define GREEN "32"
#define YELLOW "1;33"

enum { LABEL_WIDTH = 7, LEAST_WRAP_WIDTH = 50 };

typedef struct {
    text *out;
    const table_style *style;
    const json_t *report;
    arena pool;
} printer;

typedef struct {
    const json_t *judged; /* whose status it shows */
    const char *at;       /* in a sweep; otherwise "" */
    variant_row row;
} line;
typedef LIST(line) line_list;

/* In characters, which is near enough to columns. */
static size_t width_of(const char *string, size_t length) {
    size_t width = 0;
    for (size_t i = 0; i < length; i++)
        width += (string[i] & 0xC0) != 0x80;
    return width;
}

static void put(printer *to, const char *look, const char *string) {
    bool styled = to->style->color && *look && *string;
    if (styled)
        text_format(to->out, "\033[%sm", look);
    escape_terminal(to->out, string);
    text_add(to->out, styled ? "\033[0m" : "");
}

static void put_spaces(printer *to, size_t count) { text_format(to->out, "%*s", (int)count, ""); }

static void end_line(printer *to) {
    while (to->out->length && to->out->chars[to->out->length - 1] == ' ')
        to->out->length--;
    text_add(to->out, "\n");
}

static void put_cell(printer *to, const char *look, const char *string, size_t width, bool right_aligned) {
    size_t used = width_of(string, strlen(string)), padding = width > used ? width - used : 0;
    put_spaces(to, right_aligned ? padding : 0);
    put(to, look, string);
    put_spaces(to, right_aligned ? 2 : padding + 2);
}

/* Continues a line that has reached column `indent`, and ends it. */
static void put_wrapped(printer *to, const char *sentence, size_t indent) {
    size_t room = to->style->width >= LEAST_WRAP_WIDTH ? to->style->width : (size_t)-1;
    for (size_t column = indent; *sentence;) {
        size_t length = strcspn(sentence, " "), width = width_of(sentence, length);
        if (column > indent && column + width > room) {
            end_line(to);
            put_spaces(to, column = indent);
        }
        length += sentence[length] == ' ';
        put(to, PLAIN, arena_copy(&to->pool, sentence, length));
        sentence += length;
        column += width + 1;
    }
    end_line(to);
}

static void put_remark(printer *to, size_t indent, const char *look, const char *label, const char *sentence) {
    put_spaces(to, indent);
    put_cell(to, look, label, LABEL_WIDTH, false);
    put_wrapped(to, sentence, indent + LABEL_WIDTH + 2);
}

static const char *look_of(const json_t *judged) {
    return report_has_status(judged, "pass") ? GREEN : report_has_status(judged, "inconclusive") ? YELLOW : RED;
}

static const char *mark_of(const printer *to, const json_t *judged) {
    if (report_has_status(judged, "pass"))
        return strcmp(json_get_text(to->report, "command"), "render") ? "✓" : "·";
    return report_has_status(judged, "inconclusive") ? "?" : "✗";
}

static void widen(size_t *width, const char *cell, const char *heading) {
    size_t own = width_of(cell, strlen(cell)), least = own ? strlen(heading) : 0;
    *width = own > *width ? own : *width;
    *width = least > *width ? least : *width;
}

/* Columns in which nothing is said are left out. */
static void put_lines(printer *to, const line_list *lines) {
    size_t widths[COLUMN_COUNT] = {0}, at_width = 0;
    for (size_t i = 0; i < lines->count; i++) {
        widen(&at_width, lines->items[i].at, "value");
        for (int column = 0; column < COLUMN_COUNT; column++)
            widen(&widths[column], lines->items[i].row.cells[column], wording_headings[column]);
    }
    for (size_t i = 0; lines->count && i <= lines->count; i++) {
        const line *each = i ? &lines->items[i - 1] : NULL;
        put_spaces(to, 2);
        put(to, each ? look_of(each->judged) : PLAIN, each ? mark_of(to, each->judged) : " ");
        put_spaces(to, 1);
        if (at_width)
            put_cell(to, each ? PLAIN : DIM, each ? each->at : "value", at_width, false);
        for (int column = 0; column < COLUMN_COUNT; column++)
            if (widths[column])
                put_cell(to, each ? PLAIN : DIM, each ? each->row.cells[column] : wording_headings[column],
                         widths[column], wording_is_numeric[column]);
        end_line(to);
    }
}

static void add_lines(printer *to, line_list *lines, const json_t *result) {
    const char *at = wording_value(&to->pool, json_object_get(result, "at"));
    EACH (variant, result, "variants") {
        line each = {variant, at, wording_row(&to->pool, variant)};
        if (*at)
            each.row.cells[COLUMN_METHOD] = "";
        LIST_ADD(*lines, each);
    }
    if (*at && !json_array_size(json_object_get(result, "variants"))) {
        line each = {result, at, wording_row(&to->pool, NULL)};
        each.row.cells[COLUMN_CAUSE] = json_get_text(result, "status");
        LIST_ADD(*lines, each);
    }
}

/* `said` maps each cause, fix and note that has been printed to the variant that it was printed for. */
static void put_variant_remarks(printer *to, const json_t *variant, const char *heading, json_t *said) {
    bool passed = report_has_status(variant, "pass"), headed = false;
    bool alone = json_array_size(json_object_get(to->report, "results")) == 1;
    remark_list remarks = wording_remarks(&to->pool, variant);
    for (size_t i = 0; i < remarks.count; i++) {
        remark each = remarks.items[i];
        bool is_note = !strcmp(each.label, "note"), is_cause = !strcmp(each.label, "cause");
        const json_t *earlier = json_object_get(said, each.text);
        if ((passed && !alone && !is_note) || (earlier && !is_cause))
            continue;
        if (!headed) {
            text_add(to->out, "\n  ");
            put(to, passed ? BOLD : look_of(variant), heading);
            end_line(to);
            headed = true;
        }
        const char *again =
            arena_format(&to->pool, "%.*s, as for %s", (int)strcspn(each.text, ":"), each.text, report_string(earlier));
        put_remark(to, 4, DIM, each.label, earlier ? again : each.text);
        if (!earlier && (is_note || is_cause || !strcmp(each.label, "fix")))
            json_object_set_new(said, each.text, json_text(heading));
    }
    free(remarks.items);
}

static void put_findings(printer *to, const json_t *result) {
    EACH (finding, result, "findings") {
        const char *severity = json_get_text(finding, "severity");
        const char *look = !strcmp(severity, "error") ? RED : !strcmp(severity, "warning") ? YELLOW : DIM;
        put_remark(to, 2, look, severity,
                   arena_format(&to->pool, "%s: %s", json_get_text(finding, "id"), json_get_text(finding, "message")));
        if (!strcmp(severity, "info"))
            continue;
        put_remark(to, 2, DIM, "where", json_get_text(finding, "where"));
        put_remark(to, 2, DIM, "fix", json_get_text(finding, "fix"));
    }
}

static void put_result_remarks(printer *to, const json_t *result) {
    remark_list remarks = wording_result_remarks(&to->pool, result);
    if (remarks.count && json_object_get(result, "variants"))
        end_line(to);
    for (size_t i = 0; i < remarks.count; i++)
        put_remark(to, 2, DIM, remarks.items[i].label, remarks.items[i].text);
    free(remarks.items);
}

static void put_heading(printer *to, const json_t *judged, const char *name, const char *title) {
    bool drawn = !strcmp(mark_of(to, judged), "·");
    char *status = arena_format(&to->pool, "%s", drawn ? "drawn" : json_get_text(judged, "status"));
    for (char *letter = status; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    put_cell(to, look_of(judged), status, 0, false);
    put_cell(to, BOLD, name, 0, false);
    put(to, PLAIN, title);
    end_line(to);
}

static void put_result(printer *to, const json_t *result) {
    put_heading(to, result, json_get_text(result, "name"), json_get_text(result, "title"));
    size_t length_before = to->out->length;
    line_list lines = {0};
    add_lines(to, &lines, result);
    put_lines(to, &lines);
    free(lines.items);
    json_t *said = json_object();
    bool explained = report_has_status(result, "error");
    EACH (variant, result, "variants") {
        put_variant_remarks(to, variant, json_get_text(variant, "name"), said);
        explained |= *json_get_text(variant, "message") != '\0';
    }
    json_decref(said);
    if (!explained && *json_get_text(result, "message"))
        put_remark(to, 2, DIM, "why", json_get_text(result, "message"));
    put_findings(to, result);
    put_result_remarks(to, result);
    text_add(to->out, to->out->length > length_before ? "\n" : "");
}

/* One table for all values. Each variant is explained once, at the first value where it does not pass. */
static void put_sweep(printer *to, const json_t *sweep) {
    const json_t *first = json_array_get(json_object_get(to->report, "results"), 0);
    put_heading(to, to->report, json_get_text(first, "input"), json_get_text(sweep, "key"));
    line_list lines = {0};
    EACH (result, to->report, "results")
        add_lines(to, &lines, result);
    put_lines(to, &lines);
    json_t *said = json_object(), *explained = json_object();
    for (size_t i = 0; i < lines.count; i++) {
        const line *each = &lines.items[i];
        const char *name = each->row.cells[COLUMN_NAME];
        if (!*name || report_has_status(each->judged, "pass") || json_object_get(explained, name))
            continue;
        put_variant_remarks(to, each->judged, arena_format(&to->pool, "%s at %s", name, each->at), said);
        json_object_set_new(explained, name, json_true());
    }
    json_decref(explained);
    json_decref(said);
    free(lines.items);
    EACH (result, to->report, "results")
        EACH (change, json_object_get(result, "stored"), "changes")
            put_remark(to, 2, RED, "stored",
                       arena_format(&to->pool, "at %s, %s", wording_value(&to->pool, json_object_get(result, "at")),
                                    wording_change(&to->pool, change)));
    EACH (best, sweep, "best") {
        text_add(to->out, best_index ? "  " : "\n  ");
        put(to, BOLD, arena_format(&to->pool, "Best step for %s", wording_best_step(&to->pool, best)));
        end_line(to);
    }
    end_line(to);
}

void report_as_table(text *out, const json_t *report, const table_style *style) {
    printer to = {.out = out, .style = style, .report = report};
    const json_t *sweep = json_object_get(report, "sweep");
    if (sweep)
        put_sweep(&to, sweep);
    EACH (result, sweep ? NULL : report, "results") {
        put_result(&to, result);
        arena_free(&to.pool);
    }
    put(&to, look_of(report), wording_tally(&to.pool, report));
    if (style->folder) {
        const char *slash = *style->folder && style->folder[strlen(style->folder) - 1] == '/' ? "" : "/";
        put(&to, PLAIN, arena_format(&to.pool, ". See %s%sindex.html", style->folder, slash));
    }
    end_line(&to);
    arena_free(&to.pool);
}
