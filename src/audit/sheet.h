/* An audit's figure: a panel for each kind of finding, showing where it is. */
#pragma once

#include "audit/inspection.h"

typedef struct {
    model *asset;      /* NULL for a lone image */
    mesh_marks *marks; /* by mesh */
    image *map;        /* may be NULL */
    map_survey survey;
    finding_set map_findings;
} sheet_subject;

/* `findings` is sorted. */
bool sheet_write(const sheet_subject *subject, const finding_list *findings, const char *title, const char *path,
                 error *err);
