/* Records what a web page draws. */
#pragma once

#include "input/browser/site.h"
#include "input/capture/recorder_request.h"

/* JavaScript to run in the page before its frames count. Both are NULL if there is none. */
typedef struct {
    const char *path, *code;
} page_script;

/* Returns {frames, warnings, loaded} for capture.json, or NULL and `err`. With no frames in `request`, one is chosen
 * after the page has settled. `scratch` is an empty folder that the caller removes. The caller has blocked interrupts,
 * and no thread has started. */
json_t *browser_record(const site *place, const recording_request *request, page_script script, const char *scratch,
                       error *err);
