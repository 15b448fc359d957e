/* Standard error's messages and progress, and what kind of terminal standard output is. */
#pragma once

#include <stddef.h>

#include "output/report/terminal_report.h"

/* One line on standard error, with control characters made harmless. */
void console_message(const char *message);

/* Says that `name` has finished: on one line that is rewritten on a terminal, on a line each in a log. */
void console_progress(size_t done, size_t count, const char *name, const char *status);

/* Colour and wrapping on a terminal, neither in a log. NO_COLOR and TERM=dumb are honoured. */
table_style console_style(void);
