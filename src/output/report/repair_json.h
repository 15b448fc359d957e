/* The report's account of a repair. */
#pragma once

#include "assets/repair/repair.h"
#include "base/json.h"

/* The result as a worker hands it on, for any status but AUDIT_LEFT_OUT. It is the report's after
 * repair_json_set_output. */
json_t *repair_json_result(const repair_result *result);

/* Reads back the files of such a result, which may be NULL or an error and then has none. The strings go into `pool`;
 * free(files.items). */
repair_files repair_json_read_files(const json_t *result, arena *pool);

/* Says that the result's files now lie below the folder `out`. */
void repair_json_set_output(json_t *result, const repair_files *files, const char *out);
