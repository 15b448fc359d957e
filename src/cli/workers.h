/* Runs jobs in processes of their own, so that one that crashes, hangs or runs out of memory costs only itself. */
#pragma once

#include <sys/types.h>

#include "base/json.h"

typedef struct {
    size_t count;
    int most_at_once; /* 0: one for each core */
    double timeout;   /* seconds for each job; 0: none */
    void *context;

    /* In the worker: returns the job's answer, or NULL and `err`. */
    json_t *(*work)(void *context, size_t job, error *err);

    /* The file that is blamed when the job's worker dies. */
    const char *(*blamed)(void *context, size_t job);

    /* As each job ends, in any order. It takes over `answer`, which is NULL if `err` says why there is none. */
    void (*finish)(void *context, size_t job, json_t *answer, const error *err);

    /* After a worker has died or been killed, to remove what it was writing. May be NULL. */
    void (*tidy)(void *context, size_t job, pid_t worker);

    /* Before a job's worker starts. If it fails, that is the job's error. May be NULL. */
    bool (*prepare)(void *context, size_t job, error *err);
} workload;

/* Call it before any thread has started. An interrupt kills the workers, tidies up and ends the process. */
void workers_run(const workload *load);

/* The same for one job that writes no file. */
json_t *workers_run_one(json_t *(*work)(const void *argument, error *err), const void *argument, const char *blamed,
                        double timeout, error *err);
