/* A variant's errors as a small chart for index.html. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* Adds an inline SVG of `figures.histogram`, on a log axis with the tolerance marked; viewer/result.css colours it. */
void histogram_as_svg(text *out, const json_t *figures, double tolerance);
