/* Findings that a team knows of, kept in a file so that only new ones fail. An entry is {input, id, severity, where},
 * with the input's path as seen from the file's folder. */
#pragma once

#include "audit/finding.h"

typedef struct {
    const char *path;
    bool updating;
    json_t *entries; /* by input, arrays of them */
} baseline;

/* When `updating`, the file need not be there yet. */
bool baseline_read(baseline *known, const char *path, bool updating, error *err);
void baseline_free(baseline *known);

/* Marks the input's recorded findings as known, or all when updating, and gives the result what the functions below
 * need. Information is never recorded, since it never fails. */
void baseline_apply(const baseline *known, const char *input, finding_list *findings, json_t *result);

/* Gives the report its `baseline`, and when updating writes the file. Entries stay for inputs that this run did not
 * judge, unless their files are gone. */
bool baseline_conclude(baseline *known, json_t *report, error *err);
