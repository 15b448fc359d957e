/* Records what a web page draws. */
#pragma once

#include "input/browser/site.h"
#include "input/capture/recorder_request.h"

/* Returns {frames, warnings, loaded} for capture.json, or NULL and `err`. With no frames in `request`, one is chosen
 * after the page has settled. `address` is what the user typed, and `scratch` an empty folder that the caller removes.
 * The caller has blocked interrupts, and no thread has started. */
json_t *browser_record(const site *place, const char *address, const recording_request *request, const char *scratch,
                       error *err);
