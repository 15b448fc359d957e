/* Runs a command's inputs in workers, and gathers their results into a report. */
#pragma once

#include "cli/inputs.h"
#include "cli/options.h"

typedef struct {
    const options *opts;
    const input *source;
    size_t index; /* among all inputs, whatever the shard */
    const void *context;
} batch_job;

/* Runs in a worker. Returns the input's result, or NULL and `err`; sets `*gl` if it started GL. */
typedef json_t *batch_work(const batch_job *job, json_t **gl, error *err);

/* The report on this shard's part of `inputs`, in their order. NULL only when the output folder cannot be made. */
json_t *batch_run(const options *opts, const input_set *inputs, batch_work *work, const void *context, error *err);

/* Finds the inputs that the operands name, runs them and publishes the report. Returns the exit status. */
int batch_run_operands(const options *opts, const input_kind *kind, batch_work *work, error *err);
