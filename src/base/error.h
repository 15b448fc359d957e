/* Errors that say where. Functions that can fail return false or NULL and fill in the caller's `error`. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The values are the exit statuses. */
typedef enum { ERR_NONE = 0, ERR_INPUT = 2, ERR_MACHINE = 3 } error_kind;

/* Lines and columns count from 1; 0 leaves them out of the message. `file` may also be an option, such as "--set". */
typedef struct {
    const char *file;
    int line, column;
} location;

typedef struct {
    error_kind kind;
    char message[2048]; /* one line, ready to print */
} error;

/* "norma: error: ...", for what has no place in a file. */
PRINTF_LIKE(3) void error_write(error *err, error_kind kind, const char *format, ...);

/* "FILE:LINE:COLUMN: error: ...", always ERR_INPUT. */
PRINTF_LIKE(3) void error_write_at(error *err, location at, const char *format, ...);

static inline bool error_false(void) { return false; }

/* These yield false, so that `return error_at(...)` reports and fails at once, visibly to static analysis. */
#define error_set(...) (error_write(__VA_ARGS__), error_false())
#define error_at(...) (error_write_at(__VA_ARGS__), error_false())
#define error_in(err, path, ...) error_at(err, (location){.file = (path)}, __VA_ARGS__)
