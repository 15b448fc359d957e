/* Which of a vertex shader's attributes are skinning's weights and joints. Their names play no part. */
#pragma once

#include "draw/traced_shader.h"

/* Flags the weights and joints in `of_skin`, and the weights that blend in `of_weights`. Each has a place for each of
 * the shader's held inputs. Returns whether any weights are among the tape's inputs that `input_used` flags. */
bool skin_inputs_find(const traced *shader, const bool *input_used, bool *of_skin, bool *of_weights);
