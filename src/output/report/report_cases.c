#include "output/report/report_cases.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/wording.h"

static bool fails_from(const case_list *cases, size_t first) {
    for (size_t i = first; i < cases->count; i++)
        if (cases->items[i].outcome >= CASE_FAILED)
            return true;
    return false;
}

static const char *details_of(arena *pool, const json_t *variant) {
    remark_list remarks = wording_remarks(pool, variant);
    text lines = {0};
    for (size_t i = 0; i < remarks.count; i++)
        if (strcmp(remarks.items[i].label, "failed") != 0 && strcmp(remarks.items[i].label, "why") != 0)
            text_format(&lines, "%s%s: %s", lines.length ? "\n" : "", remarks.items[i].label, remarks.items[i].text);
    free(remarks.items);
    return readable_keep(pool, &lines);
}

static const char *reason_of(const json_t *object) {
    return *json_get_text(object, "message") ? json_get_text(object, "message") : json_get_text(object, "status");
}

static void add_variant(case_list *cases, arena *pool, const json_t *variant) {
    const char *name = json_get_text(variant, "name"), *details = details_of(pool, variant);
    if (report_is_known(variant)) {
        LIST_ADD(*cases, (report_case){name, CASE_PASSED, "the baseline holds its fault", details});
        return;
    }
    size_t first = cases->count;
    EACH (check, variant, "checks") {
        const char *title = arena_format(pool, "%s: %s", name, json_get_text(check, "expect"));
        if (report_has_status(check, "pass"))
            LIST_ADD(*cases, (report_case){title, CASE_PASSED, "", ""});
        else
            LIST_ADD(*cases, (report_case){title, CASE_FAILED, wording_failed_check(pool, check), details});
    }
    bool passed = report_has_status(variant, "pass");
    if (!passed && (report_has_status(variant, "inconclusive") || !fails_from(cases, first)))
        LIST_ADD(*cases, (report_case){name, CASE_FAILED, reason_of(variant), details});
    else if (cases->count == first)
        LIST_ADD(*cases, (report_case){name, CASE_PASSED, "", ""});
}

static void add_finding(case_list *cases, arena *pool, const json_t *finding, bool strict) {
    const char *severity = json_get_text(finding, "severity"), *where = json_get_text(finding, "where");
    case_outcome outcome = !strcmp(severity, "error") ? CASE_FAILED : CASE_PASSED;
    if (!strcmp(severity, "warning"))
        outcome = strict ? CASE_FAILED : CASE_WARNED;
    if (report_is_known(finding))
        outcome = CASE_PASSED;
    const char *name = arena_format(pool, "%s%s%s", json_get_text(finding, "id"), *where ? ": " : "", where);
    const char *fix = arena_format(pool, "fix: %s", json_get_text(finding, "fix"));
    LIST_ADD(*cases, (report_case){name, outcome, json_get_text(finding, "message"), fix});
}

static void add_stored(case_list *cases, arena *pool, const json_t *stored) {
    if (!stored)
        return;
    text lines = {0};
    EACH (change, stored, "changes")
        text_format(&lines, "%s\n", wording_change(pool, change));
    const char *details =
        arena_format(pool, "%sfix: If this is as it should be, store it with --update.", text_string(&lines));
    free(lines.chars);
    if (report_has_status(stored, "fail"))
        LIST_ADD(*cases, (report_case){"stored reference", CASE_FAILED, "it does not match its reference", details});
    else
        LIST_ADD(*cases, (report_case){"stored reference", CASE_PASSED, "", ""});
}

static void add_suspects(case_list *cases, arena *pool, const json_t *result) {
    text lines = {0};
    EACH (suspect, result, "suspects")
        text_format(&lines, "\nsuspect: %s:%" JSON_INTEGER_FORMAT ": %s", json_get_text(suspect, "file"),
                    json_integer_value(json_object_get(suspect, "line")), json_get_text(suspect, "message"));
    for (report_case *test = cases->items; lines.length && test < cases->items + cases->count; test++)
        if (test->outcome == CASE_FAILED)
            test->details = arena_format(pool, "%s%s", test->details, lines.chars + !*test->details);
    free(lines.chars);
}

static const char *unique_name(arena *pool, json_t *taken, const char *name) {
    const char *unique = name;
    for (json_t *uses = json_object_get(taken, name); json_object_get(taken, unique);) {
        json_integer_set(uses, json_integer_value(uses) + 1);
        unique = arena_format(pool, "%s (%" JSON_INTEGER_FORMAT ")", name, json_integer_value(uses));
    }
    json_object_set_new_nocheck(taken, unique, json_integer(1));
    return unique;
}

static int counted(const json_t *suspect, const char *key) {
    json_int_t number = json_integer_value(json_object_get(suspect, key));
    return number > 0 && number <= INT_MAX ? (int)number : 0;
}

location cases_place_of(const report_case *test, const json_t *result) {
    const json_t *best = json_array_get(json_object_get(result, "suspects"), 0);
    if (test->outcome == CASE_FAILED && best)
        return (location){json_get_text(best, "file"), counted(best, "line"), counted(best, "column")};
    return (location){.file = json_get_text(result, "input")};
}

case_list cases_of(arena *pool, const json_t *report, const json_t *result) {
    case_list cases = {0};
    EACH (variant, result, "variants")
        add_variant(&cases, pool, variant);
    EACH (finding, result, "findings")
        add_finding(&cases, pool, finding, json_is_true(json_object_get(report, "strict")));
    add_stored(&cases, pool, json_object_get(result, "stored"));
    const char *name = json_get_text(result, "name");
    if (report_has_status(result, "error"))
        LIST_ADD(cases, (report_case){name, CASE_ERROR, reason_of(result), ""});
    else if (!report_has_status(result, "pass") && !fails_from(&cases, 0))
        LIST_ADD(cases, (report_case){name, CASE_FAILED, reason_of(result), ""});
    else if (!cases.count)
        LIST_ADD(cases, (report_case){name, CASE_PASSED, "", ""});
    add_suspects(&cases, pool, result);
    json_t *taken = json_object();
    for (size_t i = 0; i < cases.count; i++)
        cases.items[i].name = unique_name(pool, taken, cases.items[i].name);
    json_decref(taken);
    return cases;
}
