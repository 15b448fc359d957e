/* Takes a capture to its results: one for each lit mesh. */
#pragma once

#include "analysis/result/result.h"
#include "input/capture/capture.h"
#include "output/baseline/baseline_match.h"

typedef struct {
    const capture *from;
    const char *name; /* each result is NAME/LABEL, and its pictures go in OUT/NAME/LABEL/ */
    const char *out;
    unsigned pictures; /* a set, as in image/picture_kinds.h */
    gl_backend backend;
    double tolerance;
    bool strict, fix;
    const char *sources;         /* the folder that norma has just served the page from; otherwise NULL */
    const string_list *excluded; /* patterns of the names of results to leave out */
    baseline_match *known;       /* may be NULL */

    /* Hears of each draw that is done. It may be called from any thread, but from one at a time. */
    void (*progress)(const char *name, size_t done, size_t count);
} capture_check_request;

/* Draw calls of one name that have no normal to judge, for one reason. */
typedef struct {
    const char *name, *reason;
    size_t count;
} skipped_calls;

typedef struct {
    LIST(check_result) results; /* failing ones first */
    LIST(skipped_calls) skipped;
    string_list excluded;
    gl_description gl;
    arena pool;
} capture_results;

/* A draw that cannot be judged is inconclusive. It fails only on a damaged capture or a faulty machine, and `out` is
 * there to free even then. It starts GL and threads, so call it in a worker. */
bool check_capture(const capture_check_request *request, capture_results *out, error *err);
void capture_results_free(capture_results *all);
