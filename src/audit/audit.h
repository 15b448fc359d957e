/* Checks the normals, tangents and normal maps of one model, or one normal-map image, as the file stores them. */
#pragma once

#include "audit/baseline.h"
#include "base/json.h"
#include "base/memory.h"
#include "image/view.h"

typedef struct {
    const char *input;
    const char *name; /* the figure is OUT/NAME/figure.png */
    const char *out;
    unsigned pictures;     /* a set, as in image/view.h; only the figure applies */
    bool strict;           /* warnings fail too */
    const char *green;     /* the convention expected of maps: "up", "down" or NULL */
    string_list ignored;   /* finding ids */
    bool found_in_folder;  /* the user did not name it, so an image that is no normal map is not at fault */
    const baseline *known; /* may be NULL */
} audit_request;

/* Returns the report's result object. An input that cannot be read, or a figure that cannot be written, gives NULL
 * and `err`. A model without a mesh that was found in a folder gives NULL and `*skipped`. It runs an importer and
 * threads, so call it in a worker. */
json_t *audit_run(const audit_request *request, bool *skipped, error *err);

/* Whether the path's extension is that of a model or an image. */
bool audit_accepts(const char *path);

/* Whether `id` names a finding, for --ignore. */
bool audit_check_id(const char *id, error *err);
