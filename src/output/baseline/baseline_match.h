/* Holds one input's faults to its entries in a baseline. Each entry answers for one fault. */
#pragma once

#include "analysis/result/result.h"
#include "output/baseline/baseline.h"

typedef struct {
    const baseline *file;
    json_t *input;     /* as entries name it */
    json_t *unmatched; /* stored entries that have not answered for a fault */
    json_t *outgrown;  /* those of them whose fault is still there, but worse */
    json_t *entries;   /* what --update would store */
    size_t new_count;
} baseline_match;

/* `input` is a path, or where `is_path` is false the input's lasting name. */
baseline_match baseline_match_begin(const baseline *file, const char *input, bool is_path);

/* Each takes the fault's entry, and says whether the fault is known; when updating, all are. */
bool baseline_match_finding(baseline_match *match, const char *id, bool is_error, const char *where);

/* A variant that does not pass has a fault for each of its causes, and is marked `known` if all are. It gets a note if
 * its error has grown. */
void baseline_match_variant(baseline_match *match, const char *where, variant_result *variant);

/* The entries for which `applies` is true were not looked for, so they stay, and are not gone. */
void baseline_match_keep(baseline_match *match, bool (*applies)(const void *context, const json_t *entry),
                         const void *context);

/* Frees the match, and returns {input, entries, gone, new} for baseline_record. NULL if it is zeroed. */
json_t *baseline_match_finish(baseline_match *match);
