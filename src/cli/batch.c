#include "cli/batch.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/file.h"
#include "cli/console.h"
#include "cli/output_folder.h"
#include "cli/output_guard.h"
#include "cli/owned_files.h"
#include "cli/publish.h"
#include "cli/run_patches.h"
#include "cli/workers.h"
#include "output/report/audit_json.h"
#include "output/report/report.h"
#include "output/report/required.h"
#include "output/report/shard.h"

typedef struct {
    const options *opts;
    const input_set *inputs;
    batch_preparation *prepare; /* may be NULL */
    batch_work *work;
    void *context;
    baseline known;
    batch_job *jobs;
    shard part;
    json_t *owned_files;
    json_t **answers; /* {results, skipped, excluded, gl, read, baseline} for each job */
    size_t count, finished;
} batch;

static const input *input_of(const batch *run, size_t job) {
    return &run->inputs->list.items[shard_input(run->part, job)];
}

json_t *batch_several(json_t *results, json_t *skipped) {
    return json_pack("{so so}", "results", results ? results : json_array(), "skipped",
                     skipped ? skipped : json_array());
}

static json_t *only(json_t *result) { return batch_several(json_pack("[o]", result), NULL); }

json_t *batch_answer(batch_work *work, const batch_job *job, json_t **gl) {
    error err = {0};
    json_t *answer = work(job, gl, &err);
    if (!answer)
        answer = report_error_result(job->source->shown, job->source->name, &err);
    return json_object_get(answer, "results") ? answer : only(answer);
}

static bool prepare_job(void *context, size_t job, error *err) {
    const batch *run = context;
    return !run->prepare || run->prepare(run->context, run->jobs[job].index, err);
}

static bool has_error(const json_t *answer) {
    EACH (result, answer, "results")
        if (report_has_status(result, "error") && !json_object_get(result, "findings"))
            return true;
    return false;
}

/* An input that could not be judged keeps its entries in the baseline. */
static json_t *answer_with_baseline(const batch *run, batch_job job, json_t **gl) {
    const input *source = job.source;
    baseline_match match = {0};
    if (run->opts->baseline) {
        match = baseline_match_begin(&run->known, source->lasting_name ? source->lasting_name : source->path,
                                     !source->lasting_name);
        job.known = &match;
    }
    json_t *answer = batch_answer(run->work, &job, gl), *outcome = baseline_match_finish(&match);
    if (has_error(answer))
        json_decref(outcome);
    else
        json_object_set_new(answer, "baseline", outcome);
    return answer;
}

static json_t *work_on(void *context, size_t job, error *err) {
    (void)err;
    const batch *run = context;
    if (run->opts->writes_report)
        output_guard(run->opts, input_of(run, job)->name, run->owned_files);
    files_read_start();
    json_t *gl = NULL, *answer = answer_with_baseline(run, run->jobs[job], &gl);
    json_object_set_new(answer, "read", files_read_end());
    output_release();
    if (gl)
        json_object_set_new(answer, "gl", gl);
    return answer;
}

static const char *blamed(void *context, size_t job) { return input_of(context, job)->shown; }

static void show_progress(batch *run, const input *source, const json_t *answer) {
    json_t *results = json_object_get(answer, "results"),
           *summary = report_create("", NULL, json_incref(results), NULL);
    char *sentence = string_format("[%zu/%zu] %s: %s", ++run->finished, run->count, source->name,
                                   json_array_size(results) ? json_get_text(summary, "status") : "skipped");
    if (run->count > 1)
        console_progress(sentence);
    free(sentence);
    json_decref(summary);
}

static void finish(void *context, size_t job, json_t *answer, const error *err) {
    batch *run = context;
    const input *source = input_of(run, job);
    if (!answer)
        answer = only(report_error_result(source->shown, source->name, err));
    EACH (result, answer, "results")
        json_object_set_new(result, "input", json_text(source->shown));
    EACH (entry, answer, "skipped")
        json_object_set_new(entry, "input", json_text(source->shown));
    run->answers[job] = answer;
    show_progress(run, source, answer);
}

static void tidy(void *context, size_t job, pid_t worker) {
    const batch *run = context;
    output_tidy(run->opts->out, input_of(run, job)->name, worker);
    if (run->opts->update && run->opts->reference)
        output_tidy(run->opts->reference, input_of(run, job)->name, worker);
}

/* Shards that saw different versions of an input do not belong together. Every shard reads every input for this, so a
 * large file counts only by its size. */
static const char *identity_of(const input *source, arena *strings) {
    enum { MOST_DIGESTED_BYTES = 1 << 20 };
    struct stat status;
    if (stat(source->path, &status) || !S_ISREG(status.st_mode))
        return source->name;
    error ignored;
    size_t size = 0;
    char *bytes = file_read(source->path, MOST_DIGESTED_BYTES, (location){0}, &size, &ignored);
    digest content = digest_of(bytes, size);
    free(bytes);
    return arena_format(strings, "%s %jd %s", source->name, (intmax_t)status.st_size, content.hex);
}

static json_t *describe_shard(const batch *run) {
    arena strings = {0};
    string_list names = {0};
    for (size_t i = 0; i < run->inputs->list.count; i++) {
        /* Under --fix, one shard changes what the next one sees. */
        const input *source = &run->inputs->list.items[i];
        LIST_ADD(names, run->opts->fix ? source->name : identity_of(source, &strings));
    }
    json_t *description = shard_describe(run->part, &names);
    shard_count_entries(description, run->answers, run->count);
    free(names.items);
    arena_free(&strings);
    return description;
}

static json_t *gather_list(const batch *run, const char *key) {
    json_t *all = json_array();
    for (size_t job = 0; job < run->count; job++)
        json_array_extend(all, json_object_get(run->answers[job], key));
    return all;
}

static json_t *gather(const batch *run) {
    const options *opts = run->opts;
    json_t *gl = NULL;
    for (size_t job = 0; job < run->count && !gl; job++)
        gl = json_incref(json_object_get(run->answers[job], "gl"));
    json_t *report =
        report_create(opts->command, gl, gather_list(run, "results"), opts->shard_count ? describe_shard(run) : NULL);
    report_set_list(report, "skipped", gather_list(run, "skipped"));
    report_update_status(report);
    report_set_list(report, "excluded", gather_list(run, "excluded"));
    json_t *required = json_array();
    for (size_t i = 0; i < opts->required.count; i++)
        json_array_append_new(required, json_text(opts->required.items[i]));
    report_set_list(report, "required", required);
    required_check(report);
    if (opts->strict)
        json_object_set_new(report, "strict", json_true());
    return report;
}

/* Takes over the report, and returns it or NULL. */
static json_t *conclude_baseline(batch *run, json_t *report, error *err) {
    for (size_t job = 0; job < run->count; job++) {
        const json_t *outcome = json_object_get(run->answers[job], "baseline");
        if (outcome)
            baseline_record(&run->known, outcome);
        json_t *first = json_array_get(json_object_get(run->answers[job], "results"), 0);
        if (json_object_get(first, "findings"))
            report_set_list(first, "gone", audit_json_gone(outcome));
    }
    if (!json_object_set_new(report, "baseline", baseline_conclude(&run->known, err)))
        return report;
    json_decref(report);
    return NULL;
}

static json_t *run_jobs(batch *run, error *err) {
    const options *opts = run->opts;
    if (opts->shard_count)
        run->part = (shard){(size_t)opts->shard_index, (size_t)opts->shard_count};
    run->count = shard_size(run->part, run->inputs->list.count);
    run->owned_files = owned_files_read(opts->out);
    run->answers = NEW(json_t *, run->count);
    run->jobs = NEW(batch_job, run->count);
    for (size_t job = 0; job < run->count; job++)
        run->jobs[job] = (batch_job){opts, input_of(run, job), shard_input(run->part, job), .context = run->context};
    workers_run(&(workload){run->count, opts->jobs, opts->timeout, run, work_on, blamed, finish, tidy, prepare_job});
    console_progress("");
    if (opts->writes_report)
        output_guard(opts, "", run->owned_files);
    run_patches_settle(&(finished_batch){opts, run->work, run->jobs, run->answers, run->count});
    output_release();
    json_t *report = gather(run);
    if (opts->baseline)
        report = conclude_baseline(run, report, err);
    for (size_t job = 0; job < run->count; job++)
        json_decref(run->answers[job]);
    free(run->answers);
    free(run->jobs);
    json_decref(run->owned_files);
    return report;
}

json_t *batch_run_prepared(const options *opts, const input_set *inputs, batch_preparation *prepare, batch_work *work,
                           void *context, error *err) {
    batch run = {.opts = opts, .inputs = inputs, .prepare = prepare, .work = work, .context = context, .part = {1, 1}};
    const allowed_growth growth = {opts->reference_tolerances.of[STORED_DEGREES],
                                   opts->reference_tolerances.of[STORED_RELATIVE]};
    const bool ready = (!opts->baseline || baseline_read(&run.known, opts->baseline, opts->update, growth, err)) &&
                       (opts->writes_report ? output_claim : file_make_folders)(opts->out, err);
    json_t *report = ready ? run_jobs(&run, err) : NULL;
    baseline_free(&run.known);
    return report;
}

json_t *batch_run(const options *opts, const input_set *inputs, batch_work *work, const void *context, error *err) {
    return batch_run_prepared(opts, inputs, NULL, work, (void *)context, err);
}

int batch_run_operands(const options *opts, const input_kind *kind, batch_work *work, error *err) {
    input_set inputs = {0};
    bool found = inputs_find(&inputs, opts, kind, err);
    json_t *report = found ? batch_run(opts, &inputs, work, NULL, err) : NULL;
    inputs_free(&inputs);
    return publish(report, opts, err);
}
