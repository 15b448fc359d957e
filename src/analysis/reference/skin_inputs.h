/* Which of a vertex shader's attributes are skinning's weights and joints. Their names play no part. */
#pragma once

#include "draw/traced_shader.h"

/* Sets `of_skin`, which has a place for each of the shader's held inputs. Returns whether any weights are among
 * the tape's inputs that `input_used` flags. */
bool skin_inputs_find(const traced *shader, const bool *input_used, bool *of_skin);
