/* Which files in an output folder are still as norma wrote them, so that it never replaces or removes another. A hidden
 * list has a line for each: its path, a tab, and the digest of its bytes. */
#pragma once

#include <stddef.h>

#include "base/json.h"

/* For each path from `folder`, the digests that norma wrote there, as an object's keys. A file that only the report
 * names has none, and is taken to be unchanged. */
json_t *owned_files_read(const char *folder);

/* Whether `folder`/`file` exists, and is as norma wrote it. It reads the list again if it must, since a worker may have
 * added to that. */
bool owned_files_include(json_t *owned_files, const char *folder, const char *file);

/* Call it before writing `bytes` to `folder`/`file`. Any file of that name that is not included is set aside first. */
bool owned_files_make_way(json_t *owned_files, const char *folder, const char *file, const void *bytes, size_t size,
                          error *err);

/* At the end of a run: rewrites the list, with one line for each file that still exists. */
bool owned_files_settle(json_t *owned_files, const char *folder, error *err);

/* If `path` exists and holds anything but `bytes`, renames it to PATH.bak and says so. */
bool owned_files_set_aside(const char *path, const void *bytes, size_t size, error *err);
