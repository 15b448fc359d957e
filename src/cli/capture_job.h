/* Judges a capture in a worker. */
#pragma once

#include "cli/batch.h"
#include "input/capture/capture.h"

/* The input is a saved capture's folder. */
batch_work capture_job_saved;

/* For a capture in memory. `sources` is the folder that its page was served from, or NULL. */
json_t *capture_job_judge(const batch_job *job, const capture *from, const char *sources, json_t **gl, error *err);
