#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(error *err, const char *format, va_list arguments) {
    size_t used = strlen(err->message);
    vsnprintf(err->message + used, sizeof err->message - used, format, arguments);
}

void error_write(error *err, error_kind kind, const char *format, ...) {
    err->kind = kind;
    snprintf(err->message, sizeof err->message, "norma: error: ");
    va_list arguments;
    va_start(arguments, format);
    append(err, format, arguments);
    va_end(arguments);
}

void error_write_at(error *err, location at, const char *format, ...) {
    err->kind = ERR_INPUT;
    const char *file = at.file ? at.file : "norma";
    if (at.line && at.column)
        snprintf(err->message, sizeof err->message, "%.1000s:%d:%d: error: ", file, at.line, at.column);
    else if (at.line)
        snprintf(err->message, sizeof err->message, "%.1000s:%d: error: ", file, at.line);
    else
        snprintf(err->message, sizeof err->message, "%.1000s: error: ", file);
    va_list arguments;
    va_start(arguments, format);
    append(err, format, arguments);
    va_end(arguments);
}
