/* One result's section of index.html. */
#pragma once

#include "base/json.h"
#include "base/text.h"

void html_add_result(text *out, const json_t *report, const json_t *result);
