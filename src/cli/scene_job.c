#include "cli/scene_job.h"

#include "check/check.h"

static json_t *run_scene(const batch_job *job, bool judge, json_t **gl, error *err) {
    const options *opts = job->opts;
    check_request request = {
        .input = job->source->path,
        .name = job->source->name,
        .label = job->label,
        .strict = opts->strict,
        .fix = opts->fix,
        .out = opts->out,
        .pictures = opts->pictures | (opts->reference ? STORED_PICTURES : 0),
        .judge = judge,
        .backend = opts->backend,
        .overrides = opts->overrides,
    };
    json_t *result = check_run(&request, gl, err);
    if (!result || !opts->reference)
        return result;
    stored_request store = {opts->reference, opts->out, opts->reference_tolerances};
    bool ok = opts->update ? stored_update(result, &store, err) : stored_compare(result, &store, err);
    stored_drop_pictures(result, opts->out, STORED_PICTURES & ~opts->pictures);
    if (ok)
        return result;
    json_decref(result);
    return NULL;
}

json_t *scene_job_check(const batch_job *job, json_t **gl, error *err) { return run_scene(job, true, gl, err); }
json_t *scene_job_render(const batch_job *job, json_t **gl, error *err) { return run_scene(job, false, gl, err); }
