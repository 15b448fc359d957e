/* What a page draws, or would draw, that the recorder does not see. Each kind becomes an inconclusive result. */
#pragma once

#include "input/browser/devtools.h"

/* Start it zeroed. It borrows its strings. */
typedef struct {
    bool worker, window, frame; /* WebGL was used in one */
    bool flat_canvas;           /* a canvas that is not on a page got a context other than WebGL */
    const char *too_large;      /* the first file that was past the limit for serving, or NULL */
    const char *own_target;     /* the page's id */
} unrecorded_parts;

/* Has the browser hold each new worker, window and frame until unrecorded_hear has put a script in it. */
void unrecorded_watch(unrecorded_parts *parts, devtools *tools, const char *session, const char *target);

/* Takes the events of every session. */
void unrecorded_hear(unrecorded_parts *parts, devtools *tools, const char *method, const json_t *params);

/* Appends an unread draw for each. `progress` is the recorder's last, and `overdue` may be NULL, or the URL of a
 * request that was not waited for. */
void unrecorded_add_draws(const unrecorded_parts *parts, const json_t *progress, const char *overdue, json_t *draws);
