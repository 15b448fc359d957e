#include "cli/scene_job.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/patch_file.h"
#include "base/timing.h"
#include "check/check_shader_file.h"
#include "input/infer/infer.h"
#include "output/report/report.h"
#include "output/report/result_json.h"

static check_request request_for(const batch_job *job, bool judge) {
    const options *opts = job->opts;
    return (check_request){
        .input = job->source->path,
        .name = job->source->name,
        .label = job->label,
        .strict = opts->strict,
        .fix = opts->fix,
        .verdict_only = opts->verdict_only,
        .kept_files = opts->kept_files,
        .out = opts->out,
        .pictures = opts->pictures | (opts->reference ? STORED_PICTURES : 0),
        .judge = judge,
        .unreached = job->unreached,
        .backend = opts->backend,
        .overrides = opts->overrides,
        .swept = job->swept,
    };
}

static bool hold_to_reference(check_result *result, const options *opts, error *err) {
    const stored_request store = {opts->reference, opts->out, STORED_PICTURES, opts->update,
                                  opts->reference_tolerances};
    bool ok = stored_compare_or_update(result, &store, err);
    stored_drop_pictures(result, opts->out, STORED_PICTURES & ~opts->pictures);
    return ok;
}

/* A fault that the team has accepted is not to be patched. */
static void hold_to_baseline(check_result *result, const batch_job *job) {
    const char *entry = result->name + strlen(job->source->name);
    entry += *entry == '/';
    bool is_any_new = false;
    for (variant_result *each = result->variants.items; each < result->variants.items + result->variants.count;
         each++) {
        baseline_match_variant(job->known, arena_format(&result->pool, "%s%s%s", entry, *entry ? "/" : "", each->name),
                               each);
        is_any_new |= each->status == VERDICT_FAIL && !each->known;
    }
    if (is_any_new)
        return;
    patch_file_remove(job->opts->out, result->name);
    result->patch = result->diff = NULL;
    result->edit_count = result->suspects.count = 0;
}

static json_t *run_one(const batch_job *job, const check_request *request, json_t **gl, normal_presence *normal,
                       error *err) {
    const options *opts = job->opts;
    check_result checked;
    gl_description started = {0};
    bool ok = inputs_scenes.accepts(request->input) ? check_scene(request, &checked, &started, err)
                                                    : check_shader_file(request, &checked, &started, normal, err);
    ok = ok && (!opts->reference || hold_to_reference(&checked, opts, err));
    if (ok && job->known)
        hold_to_baseline(&checked, job);
    json_t *result = ok ? check_result_to_json(&checked) : NULL;
    check_result_free(&checked);
    if (!*gl)
        *gl = gl_to_json(&started);
    return result;
}

json_t *scene_job_check(const batch_job *job, json_t **gl, error *err) {
    const check_request request = request_for(job, true);
    return run_one(job, &request, gl, &(normal_presence){0}, err);
}

json_t *scene_job_render(const batch_job *job, json_t **gl, error *err) {
    const check_request request = request_for(job, false);
    return run_one(job, &request, gl, &(normal_presence){0}, err);
}

static void skip(json_t *skipped, const char *name, const char *reason) {
    json_array_append_new(skipped, json_pack("{so so}", "name", json_text(name), "reason", json_text(reason)));
}

/* A shader with no normal is skipped where the user did not ask for that very one. */
static json_t *check_entries(const batch_job *job, const string_list *entries, arena *pool, json_t **gl, error *err) {
    json_t *results = json_array(), *skipped = json_array();
    for (size_t i = 0; i < entries->count; i++) {
        check_request request = request_for(job, true);
        if (entries->count > 1) {
            request.overrides.entry = entries->items[i];
            request.name = arena_format(pool, "%s/%s", request.name, entries->items[i]);
        }
        normal_presence normal = NORMAL_FOUND;
        json_t *result = run_one(job, &request, gl, &normal, err);
        if (normal != NORMAL_FOUND)
            skip(skipped, request.name, normal == NORMAL_BEHIND_MACRO ? err->reason : "it writes no normal");
        else
            json_array_append_new(results,
                                  result ? result : report_error_result(job->source->shown, request.name, err));
    }
    if (!entries->count)
        skip(skipped, job->source->name, "it holds no whole vertex shader");
    if (json_array_size(results) || job->source->in_folder)
        return batch_several(results, skipped);
    json_decref(results);
    json_decref(skipped);
    return NULL;
}

json_t *scene_job_check_each(const batch_job *job, json_t **gl, error *err) {
    const char *path = job->source->path;
    if (inputs_scenes.accepts(path) || job->opts->overrides.entry)
        return scene_job_check(job, gl, err);
    timing_mark("guess");
    arena pool = {0};
    string_list entries = {0};
    json_t *answer = NULL;
    if (infer_list_entries(path, &job->opts->overrides, &entries, &pool, err))
        answer = entries.count > 1 || job->source->in_folder ? check_entries(job, &entries, &pool, gl, err)
                                                             : scene_job_check(job, gl, err);
    free(entries.items);
    arena_free(&pool);
    return answer;
}
