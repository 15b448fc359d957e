/* The edits worth trying at a site, which is one expression of the shader. */
#pragma once

#include "analysis/mend/tape_replay.h"

/* In order of what they cost to try. */
typedef enum {
    TIER_PLAIN,
    TIER_NAMED,  /* with a variable in scope */
    TIER_FITTED, /* with a number to be found */
    TIER_EXACT,  /* with the exact normal */
} tier;

typedef LIST(edit) edit_list;

/* Adds those that would compile. `at` is one of the site's visits; `exact` is an OPERAND_EXACT constant. */
void catalogue_propose(const instrumented *s, const replay *r, const visit *at, tier which, int16_t exact,
                       edit_list *out);

/* The site's variables and their components. Returns how many. */
enum { MOST_NAMED_OPERANDS = 11 * MOST_NAMES_IN_SCOPE };
size_t catalogue_named_operands(const replay *r, const visit *at, named_operand out[MOST_NAMED_OPERANDS]);
