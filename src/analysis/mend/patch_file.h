/* A result's proved patch, as a file in the output folder. */
#pragma once

#include "analysis/mend/patch.h"
#include "analysis/result/result.h"

/* Writes a proved patch as OUT/RESULT/fix.patch, and enters it in the result. The user's files stay as they are. */
bool patch_file_write(const source_patch *changes, const char *out, check_result *result, error *err);

/* Removes the patch of an earlier run, unless it has been edited since. */
void patch_file_remove(const char *out, const char *name);
