/* The folders that a recording is made in. A saved capture is replaced whole or not at all. */
#pragma once

#include "base/json.h"

typedef struct {
    char *scratch;    /* temporary, for the recorder's own use */
    char *recording;  /* absolute; beside `save`, or else in `scratch` */
    const char *save; /* where the capture is kept, or NULL */
} workspace;

/* Refuses a `save` that holds anything but a capture as norma left it. Call workspace_remove whether or not it
 * succeeds. */
bool workspace_create(workspace *work, const char *save, error *err);

/* Adds `manifest` as capture.json, and returns the folder that now holds the whole capture, or NULL. */
const char *workspace_finish(workspace *work, json_t *manifest, error *err);

/* Removes all but the saved capture. */
void workspace_remove(workspace *work);
