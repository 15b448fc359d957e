#include "cli/capture_job.h"

#include <stdlib.h>

#include "check/check_capture.h"
#include "output/report/report.h"
#include "output/report/result_json.h"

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

static json_t *skipped_to_json(const capture_results *done) {
    json_t *skipped = json_array();
    for (size_t i = 0; i < done->skipped.count; i++) {
        const skipped_calls *each = &done->skipped.items[i];
        json_array_append_new(skipped, json_pack("{so so sI}", "name", json_text(each->name), "reason",
                                                 json_text(each->reason), "count", (json_int_t)each->count));
    }
    return skipped;
}

static json_t *answer_with(const capture_results *done, const options *opts, error *err) {
    json_t *results = json_array();
    for (size_t i = 0; i < done->results.count; i++) {
        json_t *result = check_result_to_json(&done->results.items[i]);
        json_array_append_new(results, result);
        if (opts->reference && !hold_to_reference(result, opts, err)) {
            json_decref(results);
            return NULL;
        }
    }
    return batch_several(results, skipped_to_json(done));
}

static json_t *judge(const batch_job *job, const capture *from, const char *sources, json_t **gl, error *err) {
    const options *opts = job->opts;
    capture_check_request request = {.from = from,
                                     .name = job->source->name,
                                     .out = opts->out,
                                     .pictures = opts->pictures,
                                     .backend = opts->backend,
                                     .strict = opts->strict,
                                     .fix = opts->fix,
                                     .sources = sources};
    if (!read_tolerance(opts->overrides.tolerance, &request.tolerance, err))
        return NULL;
    capture_results done;
    json_t *answer = check_capture(&request, &done, err) ? answer_with(&done, opts, err) : NULL;
    *gl = gl_to_json(&done.gl);
    capture_results_free(&done);
    return answer;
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
