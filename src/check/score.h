/* A trial's figures, causes and verdict. */
#pragma once

#include "check/trial.h"

/* Fills the trial's `angles`, and returns the sample with the greatest, or NULL. Unless `variant` is NULL, it gains
 * the rest of the report's fields. */
const mesh_sample *score_trial(trial *t, json_t *variant);
