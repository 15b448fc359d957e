/* Judges a capture in a worker. */
#pragma once

#include "cli/batch.h"
#include "input/capture/capture.h"

/* The input is a saved capture's folder. */
batch_work capture_job_saved;

typedef struct {
    capture made;
    char *sources; /* a page's folder, or NULL */
} recorded_capture;

/* The job's context is a recorded_capture. */
batch_work capture_job_recorded;
