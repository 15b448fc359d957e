/* --require: a mesh that is no longer drawn, or no longer judged, must not look like a pass. */
#pragma once

#include "base/json.h"

/* Adds a failing result for each pattern of the report's `required` that no judged result matches. A shard sees only
 * some of the results, so it leaves that to the merge. */
void required_check(json_t *report);
