/* The derivative of a function, as GLSL with the same variables, branches and loops. */
#pragma once

#include "analysis/mend/differentiate_expression.h"

/* Whole lines that compute what `after` reads, derivatives included, from the statements up to `last`. They stand in
 * `d->at`, and are indented by `depth` levels. */
const char *differentiate_statements(differentiation *d, const statement *last, const char *after, int depth);

/* The whole definition of the derivative of `own`. */
const char *differentiate_function(differentiation *d, function *own);

/* With breaks put in if it is long. The lines after the first are indented by one level more than `depth`. */
const char *statement_wrapped(const char *line, int depth, arena *pool);
