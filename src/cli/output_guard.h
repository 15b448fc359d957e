/* Watches what a run writes and removes in its output folder, so that no file of the user's is lost there. */
#pragma once

#include <sys/types.h>

#include "base/json.h"
#include "cli/options.h"

/* Between the two, no file in OUT/`name`/ is replaced or removed unless it is among `owned_files`. `name` is a job's,
 * or
 * "" for the whole folder. At the end, a picture that a job replaced and then removed, having needed it only for a
 * reference, is put back. */
void output_guard(const options *opts, const char *name, json_t *owned_files);
void output_release(void);

/* After a worker's death, removes what it had half written in `root`/`name`/. */
void output_tidy(const char *root, const char *name, pid_t worker);
