#include "cli/capture_job.h"

#include <stdlib.h>

#include "capture/review.h"
#include "report/report.h"

static const double USUAL_TOLERANCE = 1;

static bool read_tolerance(const char *given, double *tolerance, error *err) {
    char *end = NULL;
    *tolerance = given ? strtod(given, &end) : USUAL_TOLERANCE;
    return !given || (end != given && !*end && *tolerance >= 0 && *tolerance <= 180) ||
           error_in(err, "--tolerance", "'%s' is not a number of degrees from 0 to 180", given);
}

/* Only the figures are stored. The pictures are of the whole frame, and would change with any other mesh. */
static bool hold_to_reference(json_t *result, const options *opts, error *err) {
    json_t *variant = json_array_get(json_object_get(result, "variants"), 0);
    json_t *pictures = json_incref(json_object_get(variant, "pictures"));
    json_object_del(variant, "pictures");
    stored_request store = {opts->reference, opts->out, opts->reference_tolerances};
    bool ok = opts->update ? stored_update(result, &store, err) : stored_compare(result, &store, err);
    json_object_set_new(variant, "pictures", pictures);
    return ok;
}

static json_t *judge(const batch_job *job, const capture *from, const char *sources, json_t **gl, error *err) {
    const options *opts = job->opts;
    review_request request = {from, job->source->name, opts->out, opts->pictures, opts->backend,
                              0,    opts->strict,      opts->fix, sources};
    review done;
    if (!read_tolerance(opts->overrides.tolerance, &request.tolerance, err) || !review_capture(&request, &done, err))
        return NULL;
    *gl = done.gl;
    bool ok = true;
    for (size_t i = 0; ok && opts->reference && i < json_array_size(done.results); i++)
        ok = hold_to_reference(json_array_get(done.results, i), opts, err);
    json_t *answer = batch_several(done.results, done.skipped);
    if (ok)
        return answer;
    json_decref(answer);
    return NULL;
}

json_t *capture_job_saved(const batch_job *job, json_t **gl, error *err) {
    capture saved = {0};
    json_t *answer = capture_read(&saved, job->source->path, err) ? judge(job, &saved, ".", gl, err) : NULL;
    capture_free(&saved);
    return answer;
}

json_t *capture_job_recorded(const batch_job *job, json_t **gl, error *err) {
    const recorded_capture *recorded = job->context;
    return judge(job, &recorded->made, recorded->sources ? recorded->sources : ".", gl, err);
}
