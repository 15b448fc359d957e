#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static void fill(error *err, error_kind kind, location at, const char *format, va_list arguments) {
    /* Through a copy, since the arguments may lie in `err` itself. */
    error filled = {.kind = kind, .line = at.line, .column = at.line ? at.column : 0};
    snprintf(filled.file, sizeof filled.file, "%s", at.file ? at.file : "");
    vsnprintf(filled.reason, sizeof filled.reason, format, arguments);
    *err = filled;
}

void error_write(error *err, error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(err, kind, (location){0}, format, arguments);
    va_end(arguments);
}

void error_write_at(error *err, location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(err, ERR_INPUT, at, format, arguments);
    va_end(arguments);
}

static error_line describe(const error *err, const char *label) {
    char place[32] = "";
    if (err->column)
        snprintf(place, sizeof place, ":%d:%d", err->line, err->column);
    else if (err->line)
        snprintf(place, sizeof place, ":%d", err->line);
    error_line line;
    snprintf(line.text, sizeof line.text, "%s%s: %s%s", *err->file ? err->file : "norma", place, label, err->reason);
    return line;
}

error_line error_describe(const error *err) { return describe(err, "error: "); }
error_line error_as_warning(const error *err) { return describe(err, ""); }
