/* Where a model's files go in the copy. Each keeps its place beside the model, unless that lies outside the output. */
#pragma once

#include "assets/repair/repair_pass.h"

/* Writes the model itself; NULL `bytes` copies it. */
bool copied_files_write_model(repair_pass *job, const void *bytes, size_t size, error *err);

/* Writes the file found at `path`, which the model calls `written`. With NULL `bytes` it is copied, or if it is a
 * repaired map, replaced. `*renamed` becomes what the model must call it now, or NULL when that is as before. */
bool copied_files_write_needed(repair_pass *job, const char *path, const char *written, const void *bytes, size_t size,
                               const char **renamed, error *err);

/* Marks as changed those of `files` that a later pass, which wrote `later`, has changed. */
void copied_files_note_changes(repair_files *files, const repair_files *later);
