/* The report's account of an audit. */
#pragma once

#include "assets/audit/audit_result.h"
#include "base/json.h"

/* The report's result, for any status but AUDIT_NO_MESH. `left` is NULL, or says for each kind of finding why a repair
 * left it. A result that was held to a baseline carries that match too, until audit_json_take_match. */
json_t *audit_json_result(const audit_result *result, const char *const *left);

/* The report's `skipped`, for AUDIT_NO_MESH. */
json_t *audit_json_skipped(const audit_result *result);

/* Reads back the match of a result that came from a worker, and takes it out, for it is no part of the report. The
 * strings go into `pool`. Its `input` is NULL if the result has none. */
baseline_match audit_json_take_match(json_t *result, arena *pool);

/* Gives the report its `baseline`. */
void audit_json_add_baseline(json_t *report, const baseline *known);
