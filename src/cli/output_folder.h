/* The output folder, from the start of a run to its report. */
#pragma once

#include "base/json.h"
#include "cli/options.h"

/* Fails if the report would replace someone else's file, or the pictures their own references. Otherwise it marks any
 * report that is there as out of date. */
bool output_begin(const options *opts, error *err);
bool output_finish(const json_t *report, const options *opts, error *err);

/* Makes the folder, and keeps other runs out of it until this process ends. Fails if one is there now. */
bool output_claim(const char *folder, error *err);

/* Whether a later run has started in the folder and not finished. */
bool output_is_out_of_date(const char *folder);

/* Whether `file`, a path from an output folder with those owned files, is among the things that norma leaves there. */
bool output_is_normas(const char *folder, const json_t *owned_files, const char *file);
