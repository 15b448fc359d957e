/* Writes a copy of one model or normal map, with the files that it needs, in which the certain faults are repaired. */
#pragma once

#include "assets/audit/audit.h"
#include "base/messages.h"

typedef struct {
    audit_request audit; /* the copy is OUT/NAME; with `strict`, what is only likely to be a fault is repaired too */
    bool apart;          /* other models need its files as they are, so those that change get names of their own */
    const char *figures; /* if it changes anything, it is shown in FIGURES/NAME/figure.png; may be NULL */
} repair_request;

typedef struct {
    finding_kind kind;
    const char *where, *message;
} repair_change;

/* Both paths are valid UTF-8. */
typedef struct {
    const char *name; /* below OUT */
    const char *from; /* the file that it is a copy of */
    bool changed;
} repair_file;

typedef LIST(repair_file) repair_files;

/* report/repair_json.h writes it for the report. */
typedef struct {
    audit_result audit; /* of the copy */
    LIST(repair_change) changes;
    messages notes;
    repair_files files;                   /* all that were written, the model first */
    const char *left[FINDING_KIND_COUNT]; /* why findings of each kind were not repaired */
    arena pool;
} repair_result;

/* It fails where audit_run does, and when the copy cannot be written. Free the result either way. */
bool repair_run(const repair_request *request, repair_result *result, error *err);
void repair_result_free(repair_result *result);
