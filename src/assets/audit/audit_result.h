/* What the audit of one input comes to. report/audit_json.h writes it for the report. */
#pragma once

#include "assets/audit/finding.h"
#include "geometry/image/map_statistics.h"

typedef enum {
    AUDIT_PASSED,
    AUDIT_FAILED,
    AUDIT_INCOMPLETE, /* a map that the model needs could not be read; see `failure` */
    AUDIT_LEFT_OUT,   /* a file that was found in a folder is not judged; see `left_out` */
} audit_status;

typedef struct {
    const char *kind; /* as in the report: "unread", "no-mesh" or "not-a-normal-map" */
    const char *reason;
} audit_omission;

/* Its strings live in the pool of `findings`. Release it with audit_result_free. */
typedef struct {
    const char *input, *name;
    audit_status status;
    error failure;
    audit_omission left_out;
    finding_list findings; /* sorted */
    bool is_image;
    map_convention convention; /* of a lone image */
    const char *figure;        /* its path below the output folder, or NULL */
} audit_result;
