/* Proves each result's patch on the rest of the run, and applies those that stand. */
#pragma once

#include "cli/patch_trial.h"

/* A result whose patch does not stand loses it, and a note says why. Under --fix the others become `fixed`, or errors
 * if their files cannot be written. Every result loses its `edits`, which are no part of a report. */
void run_patches_settle(const finished_batch *run);
