/* One audit in progress, and the two kinds of input it may have. */
#pragma once

#include "audit/audit.h"
#include "audit/sheet.h"

typedef struct {
    const audit_request *request;
    bool green_down;
    finding_list findings;
    sheet_subject subject;
    error failure; /* why the audit is incomplete, if it is */
} auditing;

/* Both fill in the findings and the subject, or fail when the input cannot be read. */
bool auditing_image(auditing *job, json_t *result, error *err);
bool auditing_model(auditing *job, error *err);
