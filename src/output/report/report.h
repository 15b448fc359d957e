/* The report: one JSON object, from which every other format is written. docs/report.md describes its fields.
 * Reports are also read back from files, so nothing in this folder trusts a field to be there or to have its type. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

enum { REPORT_FORMAT = 1 };

/* Takes over `results`, and `gl` and `shard`, which may be NULL. The report's status is the worst of the results'. */
json_t *report_create(const char *command, json_t *gl, json_t *results, json_t *shard);
json_t *report_error_result(const char *input, const char *name, const error *err);

/* Sets its status again, after results have been added. */
void report_update_status(json_t *report);

/* Takes over `list`, and leaves it out if it is empty. */
void report_set_list(json_t *object, const char *key, json_t *list);

int report_exit_status(const json_t *report);
bool report_has_status(const json_t *object, const char *status);

/* Whether a baseline holds this finding or variant. */
bool report_is_known(const json_t *fault);

/* A finding's severity, or "known" for one that the baseline holds. */
const char *report_severity(const json_t *finding);

/* A result's own warnings, and its findings of that severity. */
size_t report_count_warnings(const json_t *result);

/* "" for what is not a string. */
const char *report_string(const json_t *value);

/* The path of every picture or other file that the report names. The strings are the report's; free(list.items). */
string_list report_pictures(const json_t *report);

/* Whether a path stays below the folder that it is relative to. */
bool report_path_is_inside(const char *path);

/* Writes every format into `folder`, each file whole or not at all. */
bool report_write_files(const json_t *report, const char *folder, error *err);
bool report_is_own_file(const char *name);
bool report_is_in_folder(const char *folder);

/* The report in an output folder. One that is damaged, of a later format, or names a picture outside is an error. */
json_t *report_read(const char *folder, error *err);

/* The same for bytes in memory; `path` is for messages. */
json_t *report_parse(const char *bytes, size_t size, const char *path, error *err);
