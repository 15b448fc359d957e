/* The report's account of an audit. */
#pragma once

#include "assets/audit/audit_result.h"
#include "base/json.h"

/* The report's result, for any status but AUDIT_LEFT_OUT. `left` is NULL, or says for each kind of finding why a repair
 * left it. */
json_t *audit_json_result(const audit_result *result, const char *const *left);

/* The report's `skipped`, for AUDIT_LEFT_OUT. */
json_t *audit_json_skipped(const audit_result *result);

/* A result's `gone`, from what baseline_match_finish gave for its input, which may be NULL. */
json_t *audit_json_gone(const json_t *outcome);
