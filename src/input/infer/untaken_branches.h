/* The guesses may leave a branch of the displacement untaken, as they do `mode == 4` or the ceiling of min(h, 3.0). */
#pragma once

#include "input/infer/state.h"

/* Looks for a value or a size that takes one, and doubts the pass if the normal is wrong there. */
void untaken_branches_doubt(inference_state *state);

/* For a normal whose error cannot be estimated: adds those values and sizes as candidates. */
void untaken_branches_add_candidates(inference_state *state);
