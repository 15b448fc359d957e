/* Derivatives as more tape, to be printed as GLSL. */
#pragma once

#include "shader/tape/tape.h"

/* Appends the derivatives of `outputs`, given those of the tape's inputs in `seeds` (one for each input; 0 for none).
 */
void tape_differentiate(tape *t, const ref *seeds, const ref *outputs, size_t count, ref *derivatives);
