/* The macros that the user's own conditionals test. A patch is found with each at one setting, and must not break the
 * shader at the other. */
#pragma once

#include "analysis/mend/line_origin.h"
#include "base/thresholds/mend.h"

/* The names point into the parsed shader's code. Returns how many. */
size_t macro_switches_find(const parsed_shader *parsed, line_origin_cache *known, text_span out[MOST_SWITCHES]);

/* A copy of `source` in which that macro is 1 if it was 0 or undefined, 0 if it was 1, and otherwise undefined. */
glsl_source macro_switches_toggle(const glsl_source *source, text_span name);
