/* Which files in an output folder norma wrote, so that it never replaces another. They are those that the report names,
 * and those of earlier or unfinished runs, which a hidden list remembers. */
#pragma once

#include <stddef.h>

#include "base/json.h"

/* A set of paths from `folder`, as an object's keys. */
json_t *owned_files_read(const char *folder);

/* Call it before writing `bytes` to `folder`/`file`. Someone else's file of that name is set aside first. */
bool owned_files_make_way(json_t *owned_files, const char *folder, const char *file, const void *bytes, size_t size,
                          error *err);

/* After `report` is written: lists what `owned_files`, read before that, has beyond the report's own pictures. */
bool owned_files_settle(json_t *owned_files, const char *folder, const json_t *report, error *err);

/* If `path` exists and holds anything but `bytes`, renames it to PATH.bak and says so. */
bool owned_files_set_aside(const char *path, const void *bytes, size_t size, error *err);
