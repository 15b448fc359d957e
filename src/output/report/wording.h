/* A variant or a result in words, so that every format says the same thing. The strings are plain text, not yet
 * escaped, with code between backticks. They live as long as both `pool` and the report. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* A labelled sentence: "failed", "cause", "fix", "worst", "note"... */
typedef struct {
    const char *label, *text;
} remark;
typedef LIST(remark) remark_list;

/* What went wrong in a variant, why, where, and what to do; then its notes. Empty if all is well. free(list.items). */
remark_list wording_remarks(arena *pool, const json_t *variant);

/* Drops the fixes and notes that were said of an earlier variant, and has a repeated cause or reason refer to that
 * variant. `said` is an object, empty at first, and `heading` is what this variant is called. */
void wording_drop_repeats(arena *pool, remark_list *remarks, const char *heading, json_t *said);

/* The remarks that belong to no variant or finding: guesses, repairs, the stored reference. Not its message. */
remark_list wording_result_remarks(arena *pool, const json_t *result);

/* Where a finding is, what to do, and why `repair` left it. */
remark_list wording_finding_remarks(const json_t *finding);

/* A command line, to be shown as it is: not wrapped, and with no meaning in its backticks. */
bool wording_is_verbatim(remark each);

/* The statistics that the variant was judged by, or NULL; and "vertices" or "pixels". */
const json_t *wording_figures(const json_t *variant);
const char *wording_samples(const json_t *variant);

/* "stale", or "inverted, slope-scale". Causes of which only one can be true have `either` between them. */
const char *wording_cause_ids(arena *pool, const json_t *variant, const char *either);

/* "expected vertex.max < 1, but it is 33.085" */
const char *wording_failed_check(arena *pool, const json_t *check);

/* "flat: its shaded picture has changed..." for an item of `stored.changes`. */
const char *wording_change(arena *pool, const json_t *change);

/* The result's name, and in a sweep its value: "sea/3, time = 1.5". */
const char *wording_result_name(arena *pool, const json_t *report, const json_t *result);

/* "1.5"; "" outside a sweep. */
const char *wording_swept_value(const json_t *result);

/* Whether the variant passed with a resolution well above its tolerance; and then that in degrees, or else "". */
bool wording_has_resolution(const json_t *variant);
const char *wording_resolution(arena *pool, const json_t *variant);
