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
    char file[1024]; /* "" when the fault has no place in a file */
    int line, column;
    char reason[2048]; /* one line */
} error;

typedef struct {
    char text[3200];
} error_line;

/* "FILE:LINE:COLUMN: error: REASON", or "norma: error: REASON", ready to print. */
error_line error_describe(const error *err);

/* The same without the word "error", for a fault that the run survives. */
error_line error_as_warning(const error *err);

/* For what has no place in a file. */
PRINTF_LIKE(3) void error_write(error *err, error_kind kind, const char *format, ...);

/* Always ERR_INPUT. */
PRINTF_LIKE(3) void error_write_at(error *err, location at, const char *format, ...);

static inline bool error_false(void) { return false; }

/* These yield false, so that `return error_at(...)` reports and fails at once, visibly to static analysis. */
#define error_set(...) (error_write(__VA_ARGS__), error_false())
#define error_at(...) (error_write_at(__VA_ARGS__), error_false())
#define error_in(err, path, ...) error_at(err, (location){.file = (path)}, __VA_ARGS__)
