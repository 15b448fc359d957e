/* Edits of files as a unified diff. */
#pragma once

#include "analysis/result/result.h"

/* For `patch -p0` in the current folder, to free(). There is at least one edit, and they are in order. */
char *diff_of_edits(const file_edit *edits, size_t count);
