/* The pictures and the figure of a comparison. */
#pragma once

#include "assets/compare/compare.h"
#include "assets/compare/pixel_pairs.h"

/* Writes those that the request asks for, and enters them in the result. */
bool compare_pictures_write(const compare_request *request, const pixel_pairs *pairs, check_result *result, error *err);
