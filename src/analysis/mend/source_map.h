/* The files that a bundle was made from, as its source map lists them. */
#pragma once

#include "base/json.h"

/* For each source that exists, its path with the text that the map says it had, or with null. The object is empty for a
 * script that has no map. */
json_t *source_map_sources(const char *path, const char *bytes);
