/* Whether a pass would say anything: stale normals pass on any shape that the shader does not bend. */
#pragma once

#include "judge/judge.h"

/* Why this draw is an empty test, and what would not be one, to free(); NULL if it is a real test, or if the shader
 * bends nothing anyway. With `values_fixed`, it does not ask what other uniform values would do. */
char *bending_gap(const judge_opts *opts, const judgement *found, bool values_fixed);
