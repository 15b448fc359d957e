/* junit.xml: a suite for each result. It has no times, so that the same input gives the same bytes. */
#include <stdlib.h>
#include <string.h>

#include "output/report/escape.h"
#include "output/report/formats.h"
#include "output/report/report.h"
#include "output/report/report_cases.h"
#include "output/report/wording.h"

typedef struct {
    size_t tests, failures, errors;
} totals;

static void add_attribute(text *out, const char *name, const char *value) {
    text_format(out, " %s=\"", name);
    escape_markup(out, value);
    text_add(out, "\"");
}

static void add_totals(text *out, totals counts) {
    text_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", counts.tests, counts.failures, counts.errors);
}

static void add_body(text *out, const report_case *test) {
    escape_markup(out, test->message);
    char *lines = memory_copy_string(test->details), *rest = *lines ? lines : NULL;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        text_add(out, "\n");
        escape_markup(out, line);
    }
    free(lines);
}

static void add_case(text *out, const report_case *test, const char *suite, location at) {
    text_add(out, "    <testcase");
    add_attribute(out, "classname", suite);
    add_attribute(out, "name", test->name);
    add_attribute(out, "file", at.file);
    if (at.line)
        text_format(out, " line=\"%d\"", at.line);
    if (test->outcome < CASE_FAILED && !*test->message) {
        text_add(out, "/>\n");
        return;
    }
    const char *tag = test->outcome == CASE_ERROR ? "error" : test->outcome == CASE_FAILED ? "failure" : "system-out";
    text_format(out, ">\n      <%s", tag);
    if (test->outcome >= CASE_FAILED)
        add_attribute(out, "message", test->message);
    text_add(out, ">");
    add_body(out, test);
    text_format(out, "</%s>\n    </testcase>\n", tag);
}

static totals add_suite(text *out, const json_t *report, const json_t *result) {
    arena pool = {0};
    case_list cases = cases_of(&pool, report, result);
    const char *name = wording_result_name(&pool, report, result);
    totals counts = {.tests = cases.count};
    for (size_t i = 0; i < cases.count; i++) {
        counts.failures += cases.items[i].outcome == CASE_FAILED;
        counts.errors += cases.items[i].outcome == CASE_ERROR;
    }
    text_add(out, "  <testsuite");
    add_attribute(out, "name", name);
    add_totals(out, counts);
    for (size_t i = 0; i < cases.count; i++)
        add_case(out, &cases.items[i], name, cases_place_of(&cases.items[i], result));
    text_add(out, "  </testsuite>\n");
    free(cases.items);
    arena_free(&pool);
    return counts;
}

void report_as_junit(text *out, const json_t *report) {
    text suites = {0};
    totals all = {0};
    EACH (result, report, "results") {
        totals counts = add_suite(&suites, report, result);
        all = (totals){all.tests + counts.tests, all.failures + counts.failures, all.errors + counts.errors};
    }
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"norma\"");
    add_totals(out, all);
    text_format(out, "%s</testsuites>\n", text_string(&suites));
    free(suites.chars);
}
