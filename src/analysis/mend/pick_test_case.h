/* From the analysis of one draw to the few samples of it that a search for an edit works on. */
#pragma once

#include "analysis/analyse.h"
#include "analysis/mend/test_case.h"

/* False if no normal of the user's was judged. Otherwise the `values` of `out` are to be freed. */
bool pick_test_case(const analysis *done, test_case *out);
