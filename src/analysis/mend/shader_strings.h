/* The parts of a file that may be shader text: all of a GLSL file, and the strings of a script, a page or a program. */
#pragma once

#include "base/memory.h"

/* In `text`, these stand where a string ends or is interrupted. */
enum {
    STRING_GOES_ON = 1, /* by a `${}`, or by another string that is added to it */
    STRING_ENDS = 2,
};

typedef struct {
    size_t start, end; /* offsets of what is between its quotes */
    char quote;        /* 0 for text that has no quotes */
    bool has_escapes;
    bool may_break; /* it can hold a line break as it is */
} shader_string;

typedef struct {
    /* As long as the file, with each character of shader text at its own offset. Everything else is blank: the code
     * round the strings, escapes, and the shader's comments. */
    char *text;
    LIST(shader_string) list;
    const struct host_language *host; /* NULL for a file of plain shader text */
    bool is_minified;
} shader_strings;

/* The extension of `path` tells the file's language. */
shader_strings shader_strings_find(const char *path, const char *bytes);
void shader_strings_free(shader_strings *strings);

/* `code` as it must be written to take the place of the file's bytes from `start` to `end`, with "\n" for the file's
 * line ending. NULL if those bytes are not plain text within one string, or if that string cannot hold the code. */
const char *shader_strings_escape(const shader_strings *strings, size_t start, size_t end, const char *code,
                                  arena *pool);
