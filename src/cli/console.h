/* Standard error's messages and progress, and what kind of terminal standard output is. */
#pragma once

#include <stdio.h>

#include "output/report/terminal_report.h"

/* Prints lines so that no CI runner takes one for a command. */
void console_print(FILE *stream, const char *lines);

/* One line on standard error, with control characters made harmless. */
void console_message(const char *message);

/* On a terminal it rewrites one line, which "" clears. In a log each has a line of its own. */
void console_progress(const char *sentence);

/* The same for how far one input has got, but only now and then, however often it is called. */
void console_slow_progress(const char *name, const char *stage);

/* Colour and wrapping on a terminal, neither in a log. NO_COLOR and TERM=dumb are honoured. */
table_style console_style(void);
