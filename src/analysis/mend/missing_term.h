/* Whether the normal is exact for the surface less one of its terms. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/mend/instrumented.h"
#include "analysis/mend/line_origin.h"
#include "analysis/mend/test_case.h"

/* If it is, writes the cause, whose words lie in `pool`. The program must have been sliced. This compiles it again, to
 * record the position's terms in place of the normal's. */
bool missing_term_find(instrumented *s, line_origin_cache *known, const test_case *test, cause *out, arena *pool);
