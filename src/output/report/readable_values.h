/* Numbers and values as people read them. The strings live as long as both `pool` and the report. */
#pragma once

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"

/* "14.94°", "<0.0001°", and "99.8%" for a share from 0 to 1. NaN gives "". */
const char *readable_degrees(arena *pool, double degrees);
const char *readable_share(arena *pool, double share);

/* "1 warning", "2 warnings" */
const char *readable_count(arena *pool, size_t count, const char *noun);

/* "(0.5406, 0, 0.8379)" */
const char *readable_vector(arena *pool, const json_t *vector);

/* A number, string or list as it would be typed, to this many significant digits. */
const char *readable_value(arena *pool, const json_t *value, int digits);

/* Moves what has been built into the pool. */
const char *readable_keep(arena *pool, text *built);
