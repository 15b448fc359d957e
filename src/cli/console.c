#include "cli/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "output/report/escape.h"

static bool is_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && !strcmp(kind, "dumb"));
}

void console_message(const char *message) {
    text line = {0};
    escape_terminal(&line, message);
    fflush(stdout);
    fprintf(stderr, "%s\n", text_string(&line));
    free(line.chars);
}

void console_progress(size_t done, size_t count, const char *name, const char *status) {
    if (count < 2)
        return;
    text shown = {0};
    escape_terminal(&shown, name);
    /* On a terminal, auto-wrap is off while the line is drawn, so that a long name cannot leave a row behind. */
    if (!is_terminal(STDERR_FILENO))
        fprintf(stderr, "[%zu/%zu] %s: %s\n", done, count, text_string(&shown), status);
    else if (done < count)
        fprintf(stderr, "\r\033[K\033[?7l[%zu/%zu] %s: %s\033[?7h\r", done, count, text_string(&shown), status);
    else
        fputs("\r\033[K", stderr);
    free(shown.chars);
}

table_style console_style(void) {
    if (!is_terminal(STDOUT_FILENO))
        return (table_style){0};
    const char *no_color = getenv("NO_COLOR");
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (table_style){.color = !no_color || !*no_color, .width = size.ws_col};
}
