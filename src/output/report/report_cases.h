/* A result as test cases: one for each expectation, finding or change, as JUnit and annotations want them. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* From best to worst. A warning is a finding that does not fail. */
typedef enum { CASE_PASSED, CASE_WARNED, CASE_FAILED, CASE_ERROR } case_outcome;

typedef struct {
    const char *name;
    case_outcome outcome;
    const char *message; /* one line; "" if there is nothing to say */
    const char *details; /* lines of cause, fix and place; may be "" */
} report_case;
typedef LIST(report_case) case_list;

/* Their names all differ. There is always one, and one that fails unless the result passed. free(list.items). */
case_list cases_of(arena *pool, const json_t *report, const json_t *result);

/* The line that is most likely at fault in a failure, or else the input. */
location cases_place_of(const report_case *test, const json_t *result);
