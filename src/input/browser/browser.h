/* Records what a web page draws. */
#pragma once

#include "input/browser/site.h"
#include "input/capture/recorder_request.h"

typedef struct {
    const char *script_path, *script; /* JavaScript to run before the frames count; both are NULL if there is none */
    bool hides_webgpu;
} page_options;

/* Returns {frames, warnings, loaded} for capture.json, or NULL and `err`. With no frames in `request`, one is chosen
 * after the page has settled. `scratch` is an empty folder that the caller removes. The caller has blocked interrupts,
 * and no thread has started. */
json_t *browser_record(const site *place, const recording_request *request, page_options options, const char *scratch,
                       error *err);
