/* From a call that failed to the lines at fault, and to a patch. */
#pragma once

#include "analysis/mend/patch_scope.h"
#include "check/check_call.h"

typedef struct {
    patch_scope scope;
    const char *out;
    bool tries_edits, fix;
    bool shape_is_guessed; /* so a patch may not count on it */
    bool suits_any_shape;  /* as in a mend_request */
} call_mend_request;

/* Gives the result of a call that failed its suspects, and perhaps a patch. It fails only if a file cannot be written.
 */
bool mend_call(const call_check_request *request, const call_check *checked, const call_mend_request *how,
               check_result *result, error *err);
