/* Writes a copy of one model or normal map, with the files that it needs, in which the certain faults are mended. */
#pragma once

#include "audit/audit.h"

typedef struct {
    audit_request audit; /* the copy is OUT/NAME; with `strict`, what is only likely to be a fault is mended too */
    bool apart;          /* other models need its files as they are, so those that change get names of their own */
} repair_request;

/* Returns the audit of the copy as the report's result, with `changes`, and `files`: {name, from, changed} for each one
 * written below OUT, the model first. NULL and `err`, or NULL and `*skipped`, as for audit_run. */
json_t *repair_run(const repair_request *request, bool *skipped, error *err);
