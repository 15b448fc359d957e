/* A headless Chromium, and the DevTools protocol over its debugging pipe: JSON messages that end in a NUL. */
#pragma once

#include "base/json.h"

typedef struct devtools devtools;

/* Hears each event, where `session` is "" for the browser's own. It may call devtools_send, but not devtools_call. */
typedef void devtools_listener(void *context, const char *session, const char *method, const json_t *params);

typedef enum { DEVTOOLS_OPEN, DEVTOOLS_CLOSED, DEVTOOLS_TIMED_OUT, DEVTOOLS_INTERRUPTED } devtools_state;

typedef struct {
    const char *profile; /* the only folder that it writes to */
    double timeout;      /* nothing waits past that many seconds from its start */
    bool has_webgpu;
} browser_settings;

/* Starts Chromium. The caller has blocked interrupts, as for child_wait. */
devtools *devtools_open(browser_settings settings, devtools_listener *listener, void *context, error *err);

/* Returns once the browser and all its processes are gone. */
void devtools_close(devtools *tools);

/* The end of what the browser has printed, as one line, to free(). */
char *devtools_last_words(const devtools *tools);

/* Once it is not open, all that follows does nothing. */
devtools_state devtools_state_of(const devtools *tools);

/* Both take over `params`, which may be NULL. `session` is a tab's, or NULL for the browser. devtools_call returns the
 * result, or NULL if the call failed. */
void devtools_send(devtools *tools, const char *session, const char *method, json_t *params);
json_t *devtools_call(devtools *tools, const char *session, const char *method, json_t *params);

/* Moves the deadline that many seconds later. */
void devtools_allow(devtools *tools, double seconds);

/* Hears events for that long. */
void devtools_listen(devtools *tools, double seconds);
