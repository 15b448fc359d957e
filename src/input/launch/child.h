/* Other programs, run so that neither they nor anything that they start can outlive norma, even if norma is killed. */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

enum { CHILD_DESCRIPTORS = 5 };

typedef struct {
    char *const *argv;              /* argv[0] is looked for on PATH */
    const char *const *environment; /* "NAME=VALUE" to set and "NAME" to unset, up to a NULL; may be NULL */

    /* Ours, to become its 1 to 4, as in {[1] = STDERR_FILENO, [3] = pipe}. It gets /dev/null for each 0, and so always
     * as its standard input. It inherits no others. */
    int descriptors[CHILD_DESCRIPTORS];

    bool has_nothing_to_tidy; /* so it is given no time to end by itself */
} child_request;

/* Start it zeroed. */
typedef struct {
    pid_t subreaper;
    int channel;
    bool ended;
    int status; /* as from waitpid, once it has ended */
} child;

typedef enum { CHILD_READY, CHILD_ENDED, CHILD_TIMED_OUT, CHILD_INTERRUPTED } child_event;

/* Returns 0, or why it could not start: ENOENT when there is no such program. No other thread may be at work. */
int child_start(child *process, const child_request *request);

/* Seconds, on the clock that deadlines are given in. */
double child_now(void);

/* Sleeps until one of `watched` is ready, the child has ended, `deadline` has passed, or a SIGINT, SIGTERM or SIGHUP
 * is pending, which the caller must have blocked; it stays pending. What is ready counts before the child's end. */
child_event child_wait(child *process, struct pollfd *watched, size_t count, double deadline);

/* Ends it and all its descendants, and returns once they are gone. Does nothing if it was never started. */
void child_stop(child *process);

typedef struct {
    char text[40];
} child_path;

/* A name by which any descendant can open one of our descriptors, whatever it has closed. It has no space or colon. */
child_path child_path_to(int descriptor);
