/* Takes a capture to its results. */
#pragma once

#include "capture/capture.h"
#include "gl/backend.h"

typedef struct {
    const capture *from;
    const char *name; /* each result is NAME/LABEL, and its pictures go in OUT/NAME/LABEL/ */
    const char *out;
    unsigned pictures; /* a set, as in image/view.h */
    gl_backend backend;
    double tolerance;
    bool strict, fix;
    const char *sources; /* the folder in which the user's own files may hold lines of the shaders */
} review_request;

typedef struct {
    json_t *results; /* failing ones first */
    json_t *skipped;
    json_t *gl; /* the report's, or NULL if GL was not needed */
} review;

/* A draw that cannot be judged is inconclusive. It fails only on a damaged capture or a faulty machine, and then `out`
 * holds nothing. It starts GL and threads, so call it in a worker. */
bool review_capture(const review_request *request, review *out, error *err);
