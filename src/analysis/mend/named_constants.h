/* The numbers that a shader's author has named, and so may change: macros, constants and variables that are set once. A
 * patch must still be right when they do. */
#pragma once

#include "analysis/mend/instrumented.h"

/* Fills the vertex stage's `factors`, from its `feeds_normal` and `feeds_position`. */
void named_constants_choose(instrumented *s, const draw *d);

/* Whether the value of that name, which only the normal reads, is the step of a difference. */
bool named_constants_is_step(const instrumented *s, const draw *d, text_span name);

/* Fills `out` with a copy of `source` in which the constants that were chosen are scaled, and returns false if it has
 * none of them. They are found by name, so `source` may have been patched. */
bool named_constants_scale(const instrumented *s, const glsl_source *source, glsl_source *out);
