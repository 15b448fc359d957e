/* The one place where a verdict is made. */
#pragma once

#include "analysis/result/result.h"

/* Holds what was found to the expectations, weighs the doubts, and sets `checks`, `status` and `message`. Whoever
 * learns more of a variant changes its causes or its doubts, and calls this again. */
void verdict_decide(variant_result *variant);

/* Applies doubts that are about a whole input: `of_pass` if all its variants pass, and `of_failure` to those that fail.
 */
void verdict_doubt_all(check_result *result, doubts about_input);

/* Doubts the pass of the variant of that name, and decides it again. */
void verdict_doubt_pass(check_result *result, const char *name, const char *doubt);
