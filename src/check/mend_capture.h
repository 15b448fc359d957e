/* Looks for a patch for one failing call of a capture, which harms none of its other calls. */
#pragma once

#include "analysis/mend/patch_scope.h"
#include "check/judge_call.h"

/* For all the calls of a capture, one at a time. */
typedef struct {
    capture_sources sources;
    json_t *patched_programs; /* by the results so far; see patched_capture.h */
    const char *out;
    bool fix;
    size_t searched_count;
} capture_mending;

/* `served` is the folder that norma has just served the page from, or NULL. */
capture_mending capture_mending_create(const capture *from, const char *served, const char *out, bool fix);
void capture_mending_free(capture_mending *mending);

/* Gives the result its suspects, and perhaps a patch. It fails only if a file cannot be written. */
bool mend_captured_call(capture_mending *mending, call_judge *judge, const judged_call *failed, check_result *result,
                        error *err);
