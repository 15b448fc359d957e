#include "input/preload/status_pipe.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The pipe is opened for each line, since programs close descriptors that they do not know. */
static void send_line(preload_status what, const char *rest) {
    const char *path = getenv(PRELOAD_STATUS_PIPE);
    int pipe = path ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (pipe >= 0) {
        dprintf(pipe, "%c%s\n", what, rest);
        close(pipe);
    }
}

void status_pipe_send(preload_status what) { send_line(what, ""); }

void status_pipe_fail(error_kind kind, const char *format, ...) {
    char reason[PIPE_BUF / 2] = {(char)('0' + kind)};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason + 1, sizeof reason - 1, format, arguments);
    va_end(arguments);
    send_line(PRELOAD_FAULT, reason);
    _exit(EXIT_FAILURE);
}
