/* The pictures and the figure of a comparison. */
#pragma once

#include "compare/compare.h"
#include "compare/pairing.h"

/* Writes those that the request asks for, and adds their paths to `variant` and `result`. */
bool pictures_write(const compare_request *request, const pairing *pairs, const stats *figures, json_t *variant,
                    json_t *result, error *err);
