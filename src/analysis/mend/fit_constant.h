/* Finding an edit's number, and writing it as its author would. */
#pragma once

#include "analysis/mend/edit_catalogue.h"

/* Sets the number of the edit `index` to the best for the screening samples, and returns their mean error. */
double fit_number(const instrumented *s, replay *r, candidate_fix *fix, size_t index);

/* From where the number stands, for all samples. */
void fit_refine_number(replay *r, candidate_fix *fix, size_t index);

/* Adds the ways of writing the edit's number that do about as well: in few digits, and, if `at` is its visit and not
 * NULL, in terms of a variable. */
void fit_write_number(replay *r, const visit *at, const candidate_fix *fix, size_t index, edit_list *out);

/* If the fix is one edit that shrinks the step of a difference, doubles that for as long as it does about as well. */
void fit_widen_step(const instrumented *s, replay *r, candidate_fix *fix);
