/* What a page's or a program's recorder is asked for. docs/capture-format.md says what it writes. */
#pragma once

#include <stddef.h>

enum { CAPTURE_FORMAT = 2 };

/* A recorder writes frame-N.json and data/ in `folder`, which exists. Its caller adds capture.json. */
typedef struct {
    const char *folder;
    const int *frames; /* ascending, from 1 */
    size_t frame_count;
    double timeout; /* seconds, above 0 */

    /* `progress` hears `name`, and the number of the last frame that was drawn, as often as there may be news. */
    const char *name;
    void (*progress)(const char *name, int frame);
} recording_request;
