/* Findings that a team knows of, kept in a file so that only new ones fail. Each worker holds its input's findings to
 * the baseline, and their parent then records the matches and concludes. */
#pragma once

#include "assets/audit/finding.h"
#include "base/json.h"

/* All are valid UTF-8. `input` is the path as seen from the baseline's folder. */
typedef struct {
    const char *input, *id, *severity, *where;
} baseline_entry;

typedef LIST(baseline_entry) baseline_entries;

typedef struct {
    const char *path;
    bool updating;
    json_t *stored,
        *judged; /* by input, arrays of entries in the file's form: those read, and those that replace them */

    /* The totals of what has been recorded. */
    size_t known_count, new_count;
    baseline_entries gone;
    arena pool;
} baseline;

/* When `updating`, the file need not be there yet. Free it whether or not this succeeds. */
bool baseline_read(baseline *known, const char *path, bool updating, error *err);
void baseline_free(baseline *known);

/* How the findings of one input compare with its entries. */
typedef struct {
    const char *input;      /* as in an entry; NULL when there is no baseline */
    baseline_entries found; /* one for each finding. Information has none, since it never fails */
    baseline_entries gone;  /* entries that no finding answers to, but for those of ignored kinds */
    size_t new_count;       /* of `found` */
} baseline_match;

/* Marks the findings that have entries as known, or all of them when updating. The match borrows its strings from
 * `known` and from the findings' pool. */
baseline_match baseline_apply(const baseline *known, const char *input, finding_list *findings);
void baseline_match_free(baseline_match *match);

/* Adds a match to the totals, and makes its findings the input's entries. Entries of `ignored` kinds stay. */
void baseline_record(baseline *known, const baseline_match *match, finding_set ignored);

/* When updating, writes the file. Entries stay for inputs with no recorded match, unless their files are gone. */
bool baseline_conclude(baseline *known, error *err);
