/* The space that a shader file's normal is meant to be in, from its matrices, its name and what lights with it. */
#pragma once

#include "input/infer/state.h"

/* Sets the state's space, and returns another that is as plausible, or the same again. `*unsure` is a matrix of the
 * normal's that could have another role, or NULL. */
coordinate_space normal_space_find(inference_state *state, shader_input **unsure);
