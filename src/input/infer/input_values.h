/* Chooses numbers for each input that has none, under which the surface is finite, bends visibly, and is resolved by
 * the mesh. There are several sets of them. They are never 0 or 1, at which a missing term or factor hides. */
#pragma once

#include "input/infer/surface_estimate.h"

/* The last set makes everything larger, so that a fixed step of differences is smaller beside it. It keeps the
 * integers and switches of the set before it. */
enum { LARGE_SET = 4, LARGE_SET_SCALE = 64 };

/* Whether norma chooses its numbers in this set. The first keeps all that the file states. */
bool numbers_are_chosen(const shader_input *in, int set);

/* Gives those inputs the numbers that their names suggest. */
void numbers_start(open_shader *shader, int set);

/* Improves them, and with `may_resize` the shape's size too. Returns whether the surface is then fit to judge on. */
bool numbers_tune(open_shader *shader, int set, shape_spec *base, bool may_resize);

/* Chooses the inputs that only the normal rests on. Returns one whose true value decides the verdict, or NULL. */
const shader_input *numbers_choose_for_normal(open_shader *shader, int set, const shape_spec *base, size_t output,
                                              double tolerance);
