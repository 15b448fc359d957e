/* The workers, windows and frames that a page starts. Its own workers get the recorder, and the others a script that
 * reports their use of WebGL. */
#pragma once

#include "input/browser/devtools.h"

/* It borrows its strings. */
typedef struct {
    const char *own_session, *own_target; /* the page's */
    json_t *reports;                      /* the Reports of unrecorded.js */
    json_t *worker_scripts;               /* by session, those that are still to be run */
} other_targets;

/* Has the browser hold each new one until other_targets_hear has put a script in it. */
void other_targets_watch(other_targets *others, devtools *tools, const char *session, const char *target);

/* Takes the events of every session. */
void other_targets_hear(other_targets *others, devtools *tools, const char *session, const char *method,
                        const json_t *params);

void other_targets_free(other_targets *others);
