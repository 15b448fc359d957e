/* Checks a vertex shader of which the flags say little or nothing. */
#pragma once

#include "check/check.h"

/* As check_run, with `assumed` and `command` in the result. Sets `*writes_no_normal` if that is why it gives none. */
json_t *unaided_check(const check_request *request, json_t **gl, bool *writes_no_normal, error *err);
