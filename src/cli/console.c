#include "cli/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "input/launch/child.h"
#include "output/report/escape.h"

static bool is_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && !strcmp(kind, "dumb"));
}

void console_print(FILE *stream, const char *lines) {
    text escaped = {0};
    escape_log(&escaped, lines);
    fputs(escaped.chars, stream);
    free(escaped.chars);
}

void console_message(const char *message) {
    text line = {0};
    escape_terminal(&line, message);
    text_add(&line, "\n");
    fflush(stdout);
    console_print(stderr, line.chars);
    free(line.chars);
}

void console_progress(const char *sentence) {
    if (!is_terminal(STDERR_FILENO)) {
        if (*sentence)
            console_message(sentence);
        return;
    }
    text shown = {0};
    escape_terminal(&shown, sentence);
    /* Auto-wrap is off while the line is drawn, so that a long name cannot leave a row behind. */
    fprintf(stderr, *sentence ? "\r\033[K\033[?7l%s\033[?7h\r" : "\r\033[K%s", shown.chars);
    free(shown.chars);
}

void console_slow_progress(const char *name, const char *stage) {
    /* Seconds. Quick work says nothing, and a log is not flooded. */
    const double interval = is_terminal(STDERR_FILENO) ? 1 : 10, now = child_now();
    static double last_said;
    if (last_said == 0)
        last_said = now;
    if (now < last_said + interval)
        return;
    last_said = now;
    char *sentence = string_format("%s: %s", name, stage);
    console_progress(sentence);
    free(sentence);
}

table_style console_style(void) {
    if (!is_terminal(STDOUT_FILENO))
        return (table_style){0};
    const char *no_color = getenv("NO_COLOR");
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (table_style){.color = !no_color || !*no_color, .width = size.ws_col};
}
