/* The output folder, from the start of a run to its report. */
#pragma once

#include "base/json.h"
#include <sys/types.h>

#include "cli/options.h"

/* Fails if the report would replace someone else's file, or the pictures their own references. Otherwise it marks any
 * report that is there as out of date. */
bool output_begin(const options *opts, error *err);
bool output_finish(const json_t *report, const char *folder, error *err);

/* Whether a later run has started in the folder and not finished. */
bool output_is_out_of_date(const char *folder);

/* In a worker, round the job that writes OUT/`name`/. Between the two, no file that `owned_files` lacks is replaced. At
 * the end, a picture that the job replaced and then removed, having needed it only for a reference, is put back. */
void output_guard(const options *opts, const char *name, json_t *owned_files);
void output_release(void);

/* After a worker's death, removes what it had half written in `root`/`name`/. */
void output_tidy(const char *root, const char *name, pid_t worker);

/* Whether `file`, a path from an output folder with those owned files, is among the things that norma leaves there. */
bool output_is_normas(const char *folder, const json_t *owned_files, const char *file);
