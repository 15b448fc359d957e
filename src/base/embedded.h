/* Files built into the binary by scripts/embed: "shader/program/...", "scenes/...", and the report's styles and script.
 */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const char *bytes; /* NUL-terminated */
    size_t size;
} embedded_file;

/* Sorted by path, and ended by an entry with no name. */
extern const embedded_file embedded_files[];

/* NULL when there is no such file. */
const char *embedded_text(const char *name);
