/* Trial values: for each input with none, numbers under which the surface is finite, bends visibly, and is resolved by
 * the mesh. They are never 0 or 1, at which a missing term or factor hides. */
#pragma once

#include "infer/sampling.h"

/* The last set makes everything larger, so that a fixed step of differences is smaller beside it. It keeps the
 * integers and switches of the set before it. */
enum { TRIAL_SETS = 5, TRIAL_LARGE = TRIAL_SETS - 1, TRIAL_ENLARGEMENT = 64 };

/* Whether norma chooses its numbers in this set. The first keeps all that the file states. */
bool trials_choose(const rig_input *in, int set);

/* Gives those inputs the numbers that their names suggest. */
void trials_start(rig *r, int set);

/* Improves them, and with `may_resize` the shape's size too. Returns whether the surface is then fit to judge on. */
bool trials_tune(rig *r, int set, shape_spec *base, bool may_resize);

/* Chooses the inputs that only the normal rests on. Returns one whose true value decides the verdict, or NULL. */
const rig_input *trials_settle_normal(rig *r, int set, const shape_spec *base, size_t output, double tolerance);
