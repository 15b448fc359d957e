/* From a call that failed to the lines at fault, and to a patch. */
#pragma once

#include "analysis/mend/patch.h"
#include "check/check_call.h"

typedef struct {
    const char *sources; /* the folder in which the user's own files may hold lines of the shaders */
    const char *out;
    bool tries_edits, fix;

    /* Whether a patch would fail some other call that passes now. */
    bool (*harms_others)(void *context, const source_patch *changes);
    void *context;
} call_mend_request;

/* Gives the result of a call that failed its suspects, and perhaps a patch. It fails only if a file cannot be written.
 */
bool mend_call(const call_check_request *request, const call_check *checked, const call_mend_request *how,
               check_result *result, error *err);
