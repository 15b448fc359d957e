/* The report for a terminal or a log. Errors' messages are left to the caller, for standard error. */
#pragma once

#include "base/json.h"
#include "base/text.h"

typedef struct {
    bool color;
    size_t width;       /* sentences are wrapped to it; 0: never */
    const char *folder; /* where the reports were written, or NULL */
} table_style;

void report_as_table(text *out, const json_t *report, const table_style *style);
