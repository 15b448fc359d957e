/* Checks the normals, tangents and normal maps of one model, or one normal-map image, as the file stores them. */
#pragma once

#include "assets/audit/audit_result.h"
#include "base/memory.h"
#include "geometry/image/picture_kinds.h"
#include "output/baseline/baseline_match.h"

typedef struct {
    const char *input;
    const char *name; /* the figure is OUT/NAME/figure.png */
    const char *out;
    unsigned pictures;     /* a set, as in image/picture_kinds.h; only the figure applies */
    bool strict;           /* warnings fail too */
    const char *green;     /* the convention expected of maps: "up", "down" or NULL */
    string_list ignored;   /* finding ids */
    bool found_in_folder;  /* the user did not name it, so an image that is no normal map is not at fault */
    baseline_match *known; /* may be NULL */
} audit_request;

/* Fails on an input that cannot be read, and on a figure that cannot be written. Free the result either way. It runs an
 * importer and threads, so call it in a worker. */
bool audit_run(const audit_request *request, audit_result *result, error *err);
void audit_result_free(audit_result *result);

/* Whether the path's extension is that of a model or an image, even one that can only be named as not read. */
bool audit_accepts(const char *path);

/* Whether `id` names a finding, for --ignore. */
bool audit_check_id(const char *id, error *err);
