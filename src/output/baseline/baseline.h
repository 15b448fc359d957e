/* Faults that a team knows of, kept in a file so that only new ones fail. Each worker holds its input's faults to the
 * baseline, and their parent then records the matches and concludes. */
#pragma once

#include "base/json.h"

/* By how much an accepted error may grow: so many degrees, and that share of itself. */
typedef struct {
    double degrees, share;
} allowed_growth;

typedef struct {
    const char *path;
    bool updating;
    allowed_growth growth;
    json_t *stored; /* for each input, its entries in the file's form */

    /* What has been recorded. */
    json_t *judged; /* for each input, the entries that replace the stored ones */
    json_t *gone;   /* entries that no fault answers to */
    size_t known_count, new_count;
} baseline;

/* When `updating`, the file need not be there yet. Free it whether or not this succeeds. */
bool baseline_read(baseline *known, const char *path, bool updating, allowed_growth growth, error *err);
void baseline_free(baseline *known);

/* Adds what baseline_match_finish gave in a worker. */
void baseline_record(baseline *known, const json_t *outcome);

/* When updating, writes the file. Entries stay for inputs with no recorded match, unless their files are gone. Returns
 * the report's `baseline`, or NULL. */
json_t *baseline_conclude(baseline *known, error *err);
