#include "output/report/outcome.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "output/figure/readout.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/suspect_layout.h"

const outcome_look outcome_looks[OUTCOME_COUNT] = {
    [OUTCOME_ERROR] = {"error", "✗", "❌"},
    [OUTCOME_FAIL] = {"fail", "✗", "❌"},
    [OUTCOME_INCONCLUSIVE] = {"inconclusive", "?", "❔"},
    [OUTCOME_WARNING] = {"warning", "!", "⚠️"},
    [OUTCOME_KNOWN] = {"known", "~", "☑️"},
    [OUTCOME_PASS] = {"pass", "✓", "✅"},
    [OUTCOME_DRAWN] = {"drawn", "·", "✅"},
};

static bool only_draws(const json_t *report) { return !strcmp(json_get_text(report, "command"), "render"); }

static size_t count_warnings(const json_t *judged) {
    size_t count = report_count_warnings(judged);
    EACH (result, judged, "results")
        count += report_count_warnings(result);
    return count;
}

static bool passes_as_known(const json_t *judged) {
    EACH (variant, judged, "variants")
        if (report_is_known(variant))
            return report_has_status(judged, "pass");
    return report_is_known(judged);
}

outcome outcome_of(const json_t *report, const json_t *judged) {
    if (passes_as_known(judged))
        return OUTCOME_KNOWN;
    if (report_has_status(judged, "pass"))
        return count_warnings(judged) ? OUTCOME_WARNING : only_draws(report) ? OUTCOME_DRAWN : OUTCOME_PASS;
    if (report_has_status(judged, "inconclusive"))
        return OUTCOME_INCONCLUSIVE;
    return report_has_status(judged, "fail") ? OUTCOME_FAIL : OUTCOME_ERROR;
}

static int gravity_of(const char *severity) { return !strcmp(severity, "error") ? 2 : !strcmp(severity, "warning"); }

static void add_kind(json_t *kinds, const char *id, const char *severity) {
    const json_t *known = json_object_get(kinds, id);
    if (*id && (!known || gravity_of(report_string(known)) < gravity_of(severity)))
        json_object_set_new(kinds, id, json_string(severity));
}

json_t *outcome_kinds(const json_t *result) {
    json_t *kinds = json_object();
    EACH (finding, result, "findings")
        if (strcmp(report_severity(finding), "known") != 0)
            add_kind(kinds, json_get_text(finding, "id"), report_severity(finding));
    EACH (variant, result, "variants")
        EACH (cause, variant, "causes")
            if (strcmp(readout_pass_qualifier(variant), "expected") != 0 && !report_is_known(variant))
                add_kind(kinds, json_get_text(cause, "id"), report_has_status(variant, "pass") ? "info" : "error");
    return kinds;
}

static int compare_kinds(const void *left, const void *right) {
    const kind_count *a = left, *b = right;
    if (gravity_of(a->severity) != gravity_of(b->severity))
        return gravity_of(b->severity) - gravity_of(a->severity);
    return a->results != b->results ? (a->results < b->results ? 1 : -1) : strcmp(a->id, b->id);
}

static void count_kind(kind_counts *counts, arena *pool, const char *id, const char *severity) {
    for (size_t i = 0; i < counts->count; i++) {
        kind_count *kind = &counts->items[i];
        if (!strcmp(kind->id, id) && !strcmp(kind->severity, severity)) {
            kind->results++;
            return;
        }
    }
    LIST_ADD(*counts, (kind_count){arena_format(pool, "%s", id), arena_format(pool, "%s", severity), 1});
}

kind_counts outcome_count_kinds(arena *pool, const json_t *report) {
    kind_counts counts = {0};
    EACH (result, report, "results") {
        json_t *kinds = outcome_kinds(result), *severity;
        const char *id;
        json_object_foreach(kinds, id, severity) count_kind(&counts, pool, id, report_string(severity));
        json_decref(kinds);
    }
    if (counts.count)
        qsort(counts.items, counts.count, sizeof *counts.items, compare_kinds);
    return counts;
}

kind_counts outcome_summary(arena *pool, const json_t *report) {
    if (json_array_size(json_object_get(report, "results")) < 2 || json_object_get(report, "sweep"))
        return (kind_counts){0};
    kind_counts kinds = outcome_count_kinds(pool, report);
    while (kinds.count && !gravity_of(kinds.items[kinds.count - 1].severity))
        kinds.count--;
    return kinds;
}

const char *outcome_spread(arena *pool, const json_t *report, const kind_count *kind) {
    double places = 0;
    EACH (result, report, "results") {
        json_t *kinds = outcome_kinds(result);
        EACH (finding, strcmp(json_get_text(kinds, kind->id), kind->severity) ? NULL : result, "findings")
            if (!strcmp(json_get_text(finding, "id"), kind->id) && !strcmp(report_severity(finding), kind->severity))
                places += fmax(json_get_number(finding, "places"), 1);
        json_decref(kinds);
    }
    const char *results = readable_count(pool, kind->results, places > 0 ? "input" : "result");
    return places > (double)kind->results ? arena_format(pool, "in %s, at %.0f places", results, places)
                                          : arena_format(pool, "in %s", results);
}

static bool fails_by_itself(const json_t *result) {
    EACH (variant, result, "variants")
        if (report_has_status(variant, "fail") && !report_is_known(variant))
            return true;
    EACH (finding, result, "findings")
        if (!strcmp(report_severity(finding), "error"))
            return true;
    return false;
}

static bool fails_by_warnings(const json_t *report, const json_t *result) {
    return report_has_status(result, "fail") && !fails_by_itself(result) && report_count_warnings(result) &&
           json_is_true(json_object_get(report, "strict"));
}

static bool differs_from_stored(const json_t *result) {
    return report_has_status(json_object_get(result, "stored"), "fail");
}

const char *outcome_outside_reason(arena *pool, const json_t *report, const json_t *result) {
    if (differs_from_stored(result) && !fails_by_itself(result))
        return "It fails only because it does not match a stored reference (`--reference`).";
    if (fails_by_warnings(report, result))
        return arena_format(pool, "It has %s and no error, and fails only because of `--strict`.",
                            readable_count(pool, report_count_warnings(result), "warning"));
    return "";
}

static void add_clause(text *out, const char *separator, const char *clause) {
    if (*clause)
        text_format(out, "%s%s", out->length ? separator : "", clause);
}

static const char *fault_of(arena *pool, const json_t *variant) {
    if (report_has_status(variant, "inconclusive") || *json_get_text(variant, "message"))
        return json_get_text(variant, "message");
    /* Where a fault was expected, the cause is not what failed. */
    bool by_cause = json_array_size(json_object_get(variant, "causes")) && !readout_expects_fault(variant);
    EACH (check, by_cause ? NULL : variant, "checks")
        if (!report_has_status(check, "pass"))
            return wording_failed_check(pool, check);
    return arena_format(pool, "%s%s", wording_cause_ids(pool, variant, " or "),
                        readout_only_approximates(variant) ? ", under `--strict`" : "");
}

/* Variants with the same fault are named together, and not at all when every variant has it. */
static void add_faults(text *out, arena *pool, const json_t *result) {
    json_t *by_fault = json_object(), *names;
    EACH (variant, result, "variants") {
        if (report_has_status(variant, "pass"))
            continue;
        const char *fault = fault_of(pool, variant);
        if (!json_object_get(by_fault, fault))
            json_object_set_new(by_fault, fault, json_array());
        json_array_append_new(json_object_get(by_fault, fault), json_text(json_get_text(variant, "name")));
    }
    const char *fault;
    json_object_foreach(by_fault, fault, names) {
        text clause = {0};
        bool all = json_array_size(names) == json_array_size(json_object_get(result, "variants"));
        for (size_t i = 0; !all && i < json_array_size(names); i++)
            add_clause(&clause, ", ", report_string(json_array_get(names, i)));
        add_clause(&clause, ": ", fault);
        add_clause(out, "; ", readable_keep(pool, &clause));
    }
    json_decref(by_fault);
}

static void add_findings(text *out, const json_t *result) {
    json_t *kinds = outcome_kinds(result), *severity;
    const char *id;
    json_object_foreach(kinds, id, severity) {
        if (gravity_of(report_string(severity)))
            add_clause(out, ", ", id);
    }
    json_decref(kinds);
}

const char *outcome_reason(arena *pool, const json_t *report, const json_t *result) {
    if (report_has_status(result, "error"))
        return json_get_text(result, *json_get_text(result, "reason") ? "reason" : "message");
    text out = {0};
    if (json_object_get(result, "findings"))
        add_findings(&out, result);
    add_faults(&out, pool, result);
    const char *place = suspect_place_of_result(pool, result);
    if (*place)
        add_clause(&out, ", ",
                   arena_format(pool, "at %s%s", place, json_object_get(result, "patch") ? ", with a patch" : ""));
    if (fails_by_warnings(report, result))
        add_clause(&out, ", ", "under `--strict`");
    if (differs_from_stored(result))
        add_clause(&out, "; ", "does not match a stored reference");
    if (!out.length)
        add_clause(&out, "", json_get_text(result, "message"));
    if (!out.length)
        add_clause(&out, "", report_string(json_array_get(json_object_get(result, "warnings"), 0)));
    return readable_keep(pool, &out);
}

double outcome_degrees(const json_t *result) {
    double greatest = NAN;
    bool failed = fails_by_itself(result);
    EACH (variant, result, "variants")
        if (failed ? report_has_status(variant, "fail") : strcmp(readout_pass_qualifier(variant), "expected") != 0)
            greatest = fmax(greatest, json_get_number(readout_worst(variant), "max"));
    EACH (finding, result, "findings")
        if (gravity_of(report_severity(finding)) > failed)
            greatest = fmax(greatest, json_get_number(finding, "degrees"));
    return greatest;
}

const char *outcome_status(const json_t *result) {
    return passes_as_known(result) ? "known" : json_get_text(result, "status");
}

const char *outcome_count_statuses(arena *pool, const json_t *report) {
    const char *passed = only_draws(report) ? "drawn" : "passed";
    const struct {
        const char *status, *one, *many;
    } kinds[] = {{"pass", passed, passed},
                 {"known", "known", "known"},
                 {"fail", "failed", "failed"},
                 {"inconclusive", "inconclusive", "inconclusive"},
                 {"error", "error", "errors"}};
    text out = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t count = 0;
        EACH (result, report, "results")
            count += !strcmp(outcome_status(result), kinds[i].status);
        if (count)
            add_clause(&out, ", ", arena_format(pool, "%zu %s", count, count == 1 ? kinds[i].one : kinds[i].many));
    }
    double left_out = (double)json_array_size(json_object_get(report, "excluded"));
    EACH (skipped, report, "skipped")
        left_out += fmax(json_get_number(skipped, "count"), 1);
    if (left_out > 0)
        add_clause(&out, ", ", arena_format(pool, "%s%.0f left out", out.length ? "" : "nothing judged, ", left_out));
    return out.length ? readable_keep(pool, &out) : "no inputs";
}

const char *outcome_tally(arena *pool, const json_t *report) {
    const char *statuses = outcome_count_statuses(pool, report);
    if (!count_warnings(report))
        return statuses;
    return arena_format(pool, "%s, with %s", statuses, readable_count(pool, count_warnings(report), "warning"));
}

enum { FEW_NAMES = 3 };

/* "a, b, c and 4 more" */
static const char *list_names(arena *pool, const json_t *names, size_t most) {
    text out = {0};
    for (size_t i = 0; i < json_array_size(names) && i < most; i++)
        add_clause(&out, ", ", report_string(json_array_get(names, i)));
    if (json_array_size(names) > most)
        text_format(&out, " and %zu more", json_array_size(names) - most);
    return readable_keep(pool, &out);
}

/* An audit's, by their reason. Each file that could not be read is named, since it may hold any fault. */
static void add_skipped_assets(remark_list *remarks, arena *pool, const json_t *report) {
    json_t *by_reason = json_object(), *alike;
    EACH (skipped, report, "skipped") {
        if (!json_object_get(skipped, "kind"))
            continue;
        const char *reason = json_get_text(skipped, "reason");
        if (!(alike = json_object_get(by_reason, reason)))
            json_object_set_new(by_reason, reason,
                                alike = json_pack("{s[] ss}", "names", "kind", json_get_text(skipped, "kind")));
        json_array_append_new(json_object_get(alike, "names"), json_text(json_get_text(skipped, "name")));
    }
    const char *reason;
    json_object_foreach(by_reason, reason, alike) {
        const json_t *names = json_object_get(alike, "names");
        const bool is_unread = !strcmp(json_get_text(alike, "kind"), "unread");
        LIST_ADD(
            *remarks,
            (remark){"skipped", arena_format(pool, "%s, %s: %s", readable_count(pool, json_array_size(names), "file"),
                                             reason, list_names(pool, names, is_unread ? SIZE_MAX : FEW_NAMES))});
    }
    json_decref(by_reason);
}

/* Each shader is named. Draws are told of together, by their reason. */
static void add_skipped(remark_list *remarks, arena *pool, const json_t *report) {
    json_t *by_reason = json_object(), *alike;
    EACH (skipped, report, "skipped") {
        const char *name = json_get_text(skipped, "name"), *reason = json_get_text(skipped, "reason");
        if (json_object_get(skipped, "kind"))
            continue;
        if (!json_object_get(skipped, "count")) {
            LIST_ADD(*remarks, (remark){"skipped", arena_format(pool, "%s%s%s", name, *name ? ": " : "", reason)});
            continue;
        }
        if (!(alike = json_object_get(by_reason, reason)))
            json_object_set_new(by_reason, reason, alike = json_pack("{s[] sf}", "names", "count", 0.0));
        json_array_append_new(json_object_get(alike, "names"), json_text(name));
        json_real_set(json_object_get(alike, "count"),
                      json_get_number(alike, "count") + json_get_number(skipped, "count"));
    }
    const char *reason;
    json_object_foreach(by_reason, reason, alike) {
        const double count = json_get_number(alike, "count");
        const char *draws = count > 1 ? arena_format(pool, ", %.0f draws", count) : "";
        LIST_ADD(*remarks,
                 (remark){"skipped",
                          arena_format(pool, "%s%s: %s", list_names(pool, json_object_get(alike, "names"), FEW_NAMES),
                                       draws, reason)});
    }
    json_decref(by_reason);
}

static void add_baseline(remark_list *remarks, arena *pool, const json_t *baseline) {
    const char *file = json_get_text(baseline, "file");
    double known = json_get_number(baseline, "known"), fresh = json_get_number(baseline, "new");
    size_t gone = json_array_size(json_object_get(baseline, "gone"));
    const char *sentence = json_is_true(json_object_get(baseline, "updated"))
                               ? arena_format(pool, "%s: %.0f recorded, %zu dropped", file, known + fresh, gone)
                               : arena_format(pool, "%s: %.0f known, %.0f new, %zu gone%s", file, known, fresh, gone,
                                              gone ? "; `--update` drops what is gone" : "");
    LIST_ADD(*remarks, (remark){"baseline", sentence});
    EACH (entry, baseline, "gone") {
        const char *where = json_get_text(entry, "where");
        LIST_ADD(*remarks, (remark){"gone", arena_format(pool, "%s: %s%s%s", json_get_text(entry, "input"),
                                                         json_get_text(entry, "id"), *where ? " at " : "", where)});
    }
}

remark_list outcome_remarks(arena *pool, const json_t *report) {
    remark_list remarks = {0};
    add_skipped(&remarks, pool, report);
    add_skipped_assets(&remarks, pool, report);
    if (json_object_get(report, "excluded"))
        LIST_ADD(remarks,
                 (remark){"exclude", arena_format(pool, "leaves out %s",
                                                  list_names(pool, json_object_get(report, "excluded"), FEW_NAMES))});
    if (json_object_get(report, "baseline"))
        add_baseline(&remarks, pool, json_object_get(report, "baseline"));
    return remarks;
}
