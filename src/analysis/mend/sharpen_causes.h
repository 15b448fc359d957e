/* Rewrites a result's causes with what mending has learned, which is more than the diagnosis could know. */
#pragma once

#include "analysis/mend/suspects.h"

/* Zeroed if no patch was proved. */
typedef struct {
    size_t small_edits;
    bool adds_exact_normal;
} patch_summary;

/* Of the draw that `test` is of, once its suspects are listed. */
void sharpen_causes(const suspect_list *list, const test_case *test, patch_summary proved);
