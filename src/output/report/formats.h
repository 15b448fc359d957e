/* The formats. Each adds the whole report to `out`; formats.c says which of them become files. */
#pragma once

#include "base/json.h"
#include "base/text.h"

void report_as_json(text *out, const json_t *report);
void report_as_junit(text *out, const json_t *report);
void report_as_markdown(text *out, const json_t *report);
void report_as_html(text *out, const json_t *report);

/* Workflow commands for GitHub Actions: a line for each failure and warning. */
void report_as_annotations(text *out, const json_t *report);

/* A row for each value and variant of a sweep; nothing for any other report. */
void report_as_csv(text *out, const json_t *report);
