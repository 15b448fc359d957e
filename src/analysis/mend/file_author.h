/* Whether a file is the user's own work, going by where it lies and by what it holds. */
#pragma once

#include <stdbool.h>

/* An engine's or a library's. `bytes` may be "", to go by the path alone. */
bool file_is_library(const char *path, const char *bytes);

/* A build's output, which the next build would replace. */
bool file_is_built(const char *path, const char *bytes);
