#include "preload/news.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The pipe is opened for each line, since programs close descriptors that they do not know. */
static void send_line(preload_news what, const char *rest) {
    const char *path = getenv(PRELOAD_NEWS);
    int pipe = path ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (pipe >= 0) {
        dprintf(pipe, "%c%s\n", what, rest);
        close(pipe);
    }
}

void news_tell(preload_news what) { send_line(what, ""); }

void news_give_up(error_kind kind, const char *format, ...) {
    char reason[PIPE_BUF / 2] = {(char)('0' + kind)};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason + 1, sizeof reason - 1, format, arguments);
    va_end(arguments);
    send_line(NEWS_FAULT, reason);
    _exit(EXIT_FAILURE);
}
