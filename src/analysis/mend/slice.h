/* What feeds the normal, and what of that may change without moving a vertex or changing another output. */
#pragma once

#include "analysis/mend/instrumented.h"
#include "analysis/mend/test_case.h"

enum { FEEDS_NORMAL = 1, FEEDS_POSITION = 2, FEEDS_NORMAL_ALONE = 4 /* by some component, in every passage */ };

/* Those flags for each site that is watched, to free(); NULL if the shaders cannot be followed. */
uint8_t *slice_sites(const instrumented *s, const test_case *test);

/* Slices by full expressions, and then watches every site of those that feed the normal alone. */
bool slice_watch_normal(instrumented *s, const test_case *test);
