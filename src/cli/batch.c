#include "cli/batch.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cli/console.h"
#include "cli/output_folder.h"
#include "cli/owned_files.h"
#include "cli/publish.h"
#include "cli/run_patches.h"
#include "cli/workers.h"
#include "input/capture/digest.h"
#include "output/report/report.h"
#include "output/report/shard.h"

typedef struct {
    const options *opts;
    const input_set *inputs;
    batch_work *work;
    batch_job *jobs;
    shard part;
    json_t *owned_files;
    json_t **answers; /* {results, skipped, gl, read} for each job */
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

static json_t *work_on(void *context, size_t job, error *err) {
    (void)err;
    const batch *run = context;
    if (run->opts->writes_report)
        output_guard(run->opts, input_of(run, job)->name, run->owned_files);
    files_read_start();
    json_t *gl = NULL, *answer = batch_answer(run->work, &run->jobs[job], &gl);
    json_object_set_new(answer, "read", files_read_end());
    output_release();
    if (gl)
        json_object_set_new(answer, "gl", gl);
    return answer;
}

static const char *blamed(void *context, size_t job) { return input_of(context, job)->path; }

static void show_progress(batch *run, const input *source, const json_t *answer) {
    json_t *results = json_object_get(answer, "results"),
           *summary = report_create("", NULL, json_incref(results), NULL);
    console_progress(++run->finished, run->count, source->name,
                     json_array_size(results) ? json_get_text(summary, "status") : "skipped");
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

static json_t *gather(const batch *run) {
    json_t *results = json_array(), *skipped = json_array(), *gl = NULL;
    for (size_t job = 0; job < run->count; job++) {
        json_array_extend(results, json_object_get(run->answers[job], "results"));
        json_array_extend(skipped, json_object_get(run->answers[job], "skipped"));
        if (!gl)
            gl = json_incref(json_object_get(run->answers[job], "gl"));
    }
    json_t *report =
        report_create(run->opts->command, gl, results, run->opts->shard_count ? describe_shard(run) : NULL);
    if (json_array_size(skipped))
        json_object_set(report, "skipped", skipped);
    json_decref(skipped);
    if (run->opts->strict)
        json_object_set_new(report, "strict", json_true());
    return report;
}

json_t *batch_run(const options *opts, const input_set *inputs, batch_work *work, const void *context, error *err) {
    if (!file_make_folders(opts->out, err))
        return NULL;
    batch run = {.opts = opts, .inputs = inputs, .work = work, .part = {1, 1}};
    if (opts->shard_count)
        run.part = (shard){(size_t)opts->shard_index, (size_t)opts->shard_count};
    run.count = shard_size(run.part, inputs->list.count);
    run.owned_files = owned_files_read(opts->out);
    run.answers = NEW(json_t *, run.count);
    run.jobs = NEW(batch_job, run.count);
    for (size_t job = 0; job < run.count; job++)
        run.jobs[job] = (batch_job){opts, input_of(&run, job), shard_input(run.part, job), .context = context};
    workers_run(&(workload){run.count, opts->jobs, opts->timeout, &run, work_on, blamed, finish, tidy});
    run_patches_settle(&(finished_batch){opts, work, run.jobs, run.answers, run.count});
    json_t *report = gather(&run);
    for (size_t job = 0; job < run.count; job++)
        json_decref(run.answers[job]);
    free(run.answers);
    free(run.jobs);
    json_decref(run.owned_files);
    return report;
}

int batch_run_operands(const options *opts, const input_kind *kind, batch_work *work, error *err) {
    input_set inputs = {0};
    bool found = inputs_find(&inputs, opts, kind, err);
    json_t *report = found ? batch_run(opts, &inputs, work, NULL, err) : NULL;
    inputs_free(&inputs);
    return publish(report, opts, err);
}
