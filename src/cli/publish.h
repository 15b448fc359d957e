/* The end of every command that has a report: its files, what is printed, and the exit status. */
#pragma once

#include "base/json.h"
#include "cli/options.h"

/* Takes over `report`, and returns the exit status. A NULL report stands for the error already in `err`. The results
 * are printed even if the files cannot be written. */
int publish(json_t *report, const options *opts, error *err);

/* The same, but it writes no file. */
int publish_to_console(json_t *report, const options *opts, error *err);
