/* Angles between two normal images from any renderer, and the cause when they differ. */
#pragma once

#include "base/json.h"
#include "image/view.h"

typedef struct {
    const char *got, *want;
    const char *name; /* pictures go in OUT/NAME/ */
    const char *out;
    unsigned pictures; /* a set, as in image/view.h */
    double tolerance;  /* degrees */
} compare_request;

/* Returns the report's result object, with the one variant `default`. Bad input, or a picture that cannot be written,
 * gives NULL and `err`. */
json_t *compare_run(const compare_request *request, error *err);
