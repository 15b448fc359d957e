/* A normal that is right at the guessed values may be wrong at values that no set of guesses has. */
#pragma once

#include "input/infer/state.h"

/* Doubts the pass if it is. `angle` is the estimate of its error as the state stands, which is left as it is. */
void untried_values_doubt(inference_state *state, double angle);

/* For a normal whose error cannot be estimated: adds such values as candidates, or a doubt if they are too many. */
void untried_values_add_candidates(inference_state *state);
