/* Copies a frame and its blobs out of the page, into a capture's folder. */
#pragma once

#include "input/browser/tab.h"

typedef struct {
    tab *page;
    const char *folder;
    json_t *digests; /* of the blobs that have been stored, by their numbers */
    size_t stored_bytes;
    error *err;
} frame_store;

/* `progress` is what the recorder's step gave. The last frame gains an unread draw for what the page has not loaded. It
 * fails with `err` untouched if the page has gone. */
bool frame_store_add(frame_store *store, const json_t *progress);
