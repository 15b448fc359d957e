/* GitHub Actions' workflow commands, which pin each failure to its file in a pull request. */
#include <stdlib.h>
#include <string.h>

#include "report/cases.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/report.h"
#include "report/wording.h"

static void add_annotation(text *out, arena *pool, const test_case *test, const json_t *result) {
    /* An error with no line stays whole, and is pinned to the input. */
    const error fault = json_to_error(result);
    bool has_place = test->outcome == CASE_ERROR && fault.line;
    const char *message = has_place ? fault.reason : test->message;
    location at = has_place ? (location){fault.file, fault.line, fault.column}
                            : (location){.file = json_get_text(result, "input")};
    text_format(out, "::%s file=", test->outcome == CASE_WARNED ? "warning" : "error");
    escape_annotation_property(out, string_starts_with(at.file, "./") ? at.file + 2 : at.file);
    if (at.line)
        text_format(out, ",line=%d", at.line);
    if (at.column)
        text_format(out, ",col=%d", at.column);
    text_add(out, ",title=");
    escape_annotation_property(out, test->name);
    text_add(out, "::");
    escape_annotation(out, arena_format(pool, "%s%s%s", message, *test->details ? "\n" : "", test->details));
    text_add(out, "\n");
}

void report_as_annotations(text *out, const json_t *report) {
    EACH (result, report, "results") {
        arena pool = {0};
        case_list cases = cases_of(&pool, report, result);
        for (size_t i = 0; i < cases.count; i++) {
            test_case test = cases.items[i];
            if (json_object_get(result, "at"))
                test.name = arena_format(&pool, "%s: %s", wording_result_name(&pool, report, result), test.name);
            if (test.outcome != CASE_PASSED)
                add_annotation(out, &pool, &test, result);
        }
        free(cases.items);
        arena_free(&pool);
    }
}
