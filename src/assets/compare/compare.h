/* Angles between two normal images from any renderer, and the cause when they differ. */
#pragma once

#include "analysis/result/result.h"
#include "geometry/image/picture_kinds.h"

typedef struct {
    const char *got, *want;
    const char *name; /* pictures go in OUT/NAME/ */
    const char *out;
    unsigned pictures; /* a set, as in image/picture_kinds.h */
    double tolerance;  /* degrees */
} compare_request;

/* The result has the one variant `default`, and is there to free even on failure. It fails on bad input, or if a
 * picture cannot be written. */
bool compare_run(const compare_request *request, check_result *out, error *err);
