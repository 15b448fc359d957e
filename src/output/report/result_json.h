/* Writes a check's result as the report's JSON. Each function returns a new value. */
#pragma once

#include "analysis/result/result.h"
#include "base/json.h"

json_t *check_result_to_json(const check_result *result);
json_t *variant_result_to_json(const variant_result *variant);

/* The report's `gl`; NULL if GL was never started. */
json_t *gl_to_json(const gl_description *gl);
