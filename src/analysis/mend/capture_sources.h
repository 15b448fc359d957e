/* The files that a capture's shaders may have come from. */
#pragma once

#include "analysis/mend/user_file.h"
#include "base/json.h"

/* Start it zeroed but for the first two. */
typedef struct {
    const json_t *loaded; /* the paths that a page loaded from its own site; NULL for a program */
    const char *served;   /* the folder that norma has just served those from; NULL if it did not */
    user_files files;
    size_t bytes_read;
    bool is_read;
} capture_sources;

/* Reads them the first time. A build's output is left out, and the sources in its map take its place. A
 * library's file stays, so that its lines are not taken for the user's. */
const user_files *capture_sources_files(capture_sources *sources);
