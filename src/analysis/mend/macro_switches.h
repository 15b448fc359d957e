/* The macros that choose a shader's code: those that the user's own conditionals test, and counts such as
 * `#define OCTAVES 4`. A patch is found with each at one setting, and must not break the shader at another. */
#pragma once

#include "analysis/mend/line_origin.h"
#include "base/thresholds/mend.h"

typedef struct {
    text_span name; /* in the parsed shader's code */
    bool is_count;  /* no conditional tests it, so the same code runs at any value */
} macro_switch;

/* Returns how many. */
size_t macro_switches_find(const parsed_shader *parsed, line_origin_cache *known, macro_switch out[MOST_SWITCHES]);

/* Adds NAME or NAME=VALUE for each macro that the user's conditionals test, and that nothing defines. */
void macro_switches_list_undefined(const glsl_source *vertex, string_list *defines, arena *pool);

/* A copy of `source` in which that macro is 1 if it was 0 or undefined, one less if it was another integer, and
 * otherwise undefined. */
glsl_source macro_switches_toggle(const glsl_source *source, text_span name);
