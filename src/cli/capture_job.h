/* Judges a capture in a worker. */
#pragma once

#include "cli/batch.h"

/* The input is a saved capture's folder. */
batch_work capture_job_saved;

/* The job's context is a `capture`. */
batch_work capture_job_recorded;
