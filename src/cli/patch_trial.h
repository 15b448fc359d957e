/* Checks a run's inputs again as if some files had been patched, to learn whether any would be the worse for it. */
#pragma once

#include "cli/batch.h"
#include "cli/edited_files.h"

/* A batch whose workers have all ended. */
typedef struct {
    const options *opts;
    batch_work *work;
    const batch_job *jobs;
    json_t *const *answers; /* {results, read} for each job */
    size_t count;
} finished_batch;

/* For each result's name, what does not pass in it: an object with a key for each such variant and object. */
json_t *faults_of_answer(const json_t *answer);
size_t faults_count_failures(const json_t *faults, const char *name);

/* The name of a result that has a fault which it did not have before, or a worse one; NULL if there is none. */
const char *faults_find_worsened(const json_t *before, const json_t *after);

/* Checks each of those jobs with the files as edited. Each gets {faults} or {harm} in `outcomes`, at its index. The
 * second says in words what the edits would do to one of its shaders. */
void patch_trial_run(const finished_batch *run, const size_t *jobs, size_t count, const edited_files *files,
                     json_t **outcomes);

/* The result of a job that has only one, when its patch may change none of `kept_files`. It may be NULL. */
json_t *patch_trial_mend_again(const finished_batch *run, size_t job, const string_list *kept_files);
