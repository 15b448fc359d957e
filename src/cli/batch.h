/* Runs a command's inputs in workers, and gathers their results into a report. */
#pragma once

#include "base/json.h"
#include "check/check_scene.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "output/baseline/baseline_match.h"

typedef struct {
    const options *opts;
    const input *source;
    size_t index; /* among all inputs, whatever the shard */
    const void *context;
    const char *label; /* what sets it apart from other runs of the same input; may be NULL */
    unreached_variants unreached;
    string_list swept;     /* as for a check_request */
    baseline_match *known; /* in the worker, under --baseline; otherwise NULL */
} batch_job;

/* Runs in a worker. Returns the input's result, or a batch_several, or NULL and `err`; sets `*gl` if it started GL. */
typedef json_t *batch_work(const batch_job *job, json_t **gl, error *err);

/* The answer of an input that holds any number of things to judge. It takes over both arrays, and either may be NULL.
 * Each of `results` has a name of its own, NAME/LABEL; `skipped` holds {name, reason}. `input` is filled in here. */
json_t *batch_several(json_t *results, json_t *skipped);

/* What `work` gives for the job, always as a batch_several. A failure is a result too. */
json_t *batch_answer(batch_work *work, const batch_job *job, json_t **gl);

/* The report on this shard's part of `inputs`, in their order. NULL only when the output folder or the baseline cannot
 * be used. */
json_t *batch_run(const options *opts, const input_set *inputs, batch_work *work, const void *context, error *err);

/* Runs in the parent just before a job's worker starts, with interrupts held. Its failure is the job's result. */
typedef bool batch_preparation(void *context, size_t index, error *err);

/* The same as batch_run, for inputs that must first be made. */
json_t *batch_run_prepared(const options *opts, const input_set *inputs, batch_preparation *prepare, batch_work *work,
                           void *context, error *err);

/* Finds the inputs that the operands name, runs them and publishes the report. Returns the exit status. */
int batch_run_operands(const options *opts, const input_kind *kind, batch_work *work, error *err);
