/* GitHub Actions' workflow commands, which pin each failure to its file in a pull request. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/cases.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/report.h"
#include "report/wording.h"

/* Takes a final ":NUMBER" off `place`, and returns the number; 0 if there is none. */
static int take_number(char *place) {
    char *colon = strrchr(place, ':'), *end;
    if (!colon || !isdigit((unsigned char)colon[1]))
        return 0;
    long number = strtol(colon + 1, &end, 10);
    if (*end || number > 1 << 30)
        return 0;
    *colon = '\0';
    return (int)number;
}

/* Splits "FILE:LINE:COLUMN: error: what". A message with no line stays whole, and is pinned to the input. */
static location locate(arena *pool, const char **message, const char *input) {
    static const char separator[] = ": error: ";
    const char *end = strstr(*message, separator);
    char *file = arena_copy(pool, *message, end ? (size_t)(end - *message) : 0);
    int last = take_number(file), first = last ? take_number(file) : 0;
    if (!end || !last)
        return (location){.file = input};
    *message = end + strlen(separator);
    return first ? (location){file, first, last} : (location){file, last, 0};
}

static void add_annotation(text *out, arena *pool, const test_case *test, const char *input) {
    const char *message = test->message;
    location at = test->outcome == CASE_ERROR ? locate(pool, &message, input) : (location){.file = input};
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
                add_annotation(out, &pool, &test, json_get_text(result, "input"));
        }
        free(cases.items);
        arena_free(&pool);
    }
}
