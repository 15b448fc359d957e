/* A capture's manifest holds checksums, by which a later recording knows that nobody has changed the folder. */
#pragma once

#include "base/json.h"

/* Adds the format and the checksums to `manifest`, and writes it as capture.json beside its frames. */
bool saved_capture_write_manifest(const char *folder, json_t *manifest, error *err);

/* Whether the folder is missing, is empty, or holds just what a recorder wrote. If not, `err` names a file. */
bool saved_capture_may_replace(const char *folder, error *err);
