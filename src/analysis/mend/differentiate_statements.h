/* The derivative of a function, as GLSL with the same variables, branches and loops. */
#pragma once

#include "analysis/mend/differentiate_expression.h"

/* Whole lines that compute what `after` reads, derivatives included, from the statements up to `last`. They stand in
 * `d->at`, and are indented by `depth` levels. */
const char *differentiate_statements(differentiation *d, const statement *last, const char *after, int depth);

/* The whole definition of the derivative of `own`. */
const char *differentiate_function(differentiation *d, function *own);
