/* GLSL text as people save it, read one clean line at a time. */
#pragma once

#include "base/text.h"
#include "shader/program/token.h"

/* Start it with `rest` alone, and free(line.chars). */
typedef struct {
    const char *rest;
    text line;          /* continuations are joined, and comments turned into spaces so that columns keep */
    int number;         /* of the line's start in the text, from 0 */
    int passed;         /* line ends read so far */
    bool in_comment;    /* a block comment is open... */
    int comment_number; /* ...since this line */
} line_reader;

/* False at the end of the text. */
bool line_next(line_reader *reader);

/* All the clean lines of `code`, each ended, to free(). */
char *lines_without_comments(const char *code);

/* From `start` to the end of its line, without the line break. */
text_span line_from(const char *start);

/* The rest of the line if it is the directive `name`, otherwise NULL. */
const char *line_directive(const char *line, const char *name);
