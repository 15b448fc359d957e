#include "cli/capture_job.h"

#include <stdlib.h>

#include "check/check_capture.h"
#include "cli/console.h"
#include "output/report/report.h"
#include "output/report/result_json.h"

/* Only the figures are stored. The pictures are of the whole frame, and would change with any other mesh. */
static bool hold_to_references(capture_results *done, const options *opts, error *err) {
    const stored_request store = {
        .folder = opts->reference, .update = opts->update, .tolerances = opts->reference_tolerances};
    for (size_t i = 0; i < done->results.count; i++)
        if (!stored_compare_or_update(&done->results.items[i], &store, err))
            return false;
    return true;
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

static json_t *answer_with(const capture_results *done) {
    json_t *results = json_array();
    for (size_t i = 0; i < done->results.count; i++)
        json_array_append_new(results, check_result_to_json(&done->results.items[i]));
    json_t *answer = batch_several(results, skipped_to_json(done)), *excluded = json_array();
    for (size_t i = 0; i < done->excluded.count; i++)
        json_array_append_new(excluded, json_text(done->excluded.items[i]));
    json_object_set_new(answer, "excluded", excluded);
    return answer;
}

static void show_progress(const char *name, size_t done, size_t count) {
    char *stage = string_format("judged %zu of %zu draws", done, count);
    console_slow_progress(name, stage);
    free(stage);
}

json_t *capture_job_judge(const batch_job *job, const capture *from, const char *sources, json_t **gl, error *err) {
    const options *opts = job->opts;
    capture_check_request request = {.from = from,
                                     .name = job->source->name,
                                     .out = opts->out,
                                     .pictures = opts->pictures,
                                     .backend = opts->backend,
                                     .tolerance = opts->tolerance,
                                     .strict = opts->strict,
                                     .fix = opts->fix,
                                     .sources = sources,
                                     .excluded = &opts->excluded,
                                     .known = job->known,
                                     .progress = show_progress};
    capture_results done;
    bool ok = check_capture(&request, &done, err) && (!opts->reference || hold_to_references(&done, opts, err));
    json_t *answer = ok ? answer_with(&done) : NULL;
    *gl = gl_to_json(&done.gl);
    capture_results_free(&done);
    return answer;
}

json_t *capture_job_saved(const batch_job *job, json_t **gl, error *err) {
    capture saved = {0};
    json_t *answer =
        capture_read(&saved, job->source->path, err) ? capture_job_judge(job, &saved, NULL, gl, err) : NULL;
    capture_free(&saved);
    return answer;
}
