/* Puts an exact normal into a patch. */
#pragma once

#include "analysis/mend/exact_normal.h"
#include "analysis/mend/patch.h"

/* Defines EXACT_FUNCTION before main(), which must be the user's. */
bool exact_patch_add_function(source_patch *p, line_origin_cache *known, exact_normal *exact);

/* A statement that sets a normal which the user has left to the engine, as the text before and after the exact normal.
 */
typedef struct {
    const char *before, *after;
} added_statement;

/* Those that might do so, likeliest first. Returns how many. */
enum { MOST_ADDED_STATEMENTS = 2 };
size_t exact_patch_list_statements(exact_normal *exact, const draw *d, added_statement out[MOST_ADDED_STATEMENTS]);

/* Adds one, with all that it needs. */
bool exact_patch_add_statement(source_patch *p, line_origin_cache *known, exact_normal *exact, added_statement added);
