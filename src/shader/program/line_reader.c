#include "shader/program/line_reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* What editors and web pages leave unseen: byte-order marks, zero-width and no-break spaces, page breaks, Ctrl-Z. */
static const char *const invisible[][2] = {{"\xEF\xBB\xBF", ""}, {"\xE2\x80\x8B", ""}, {"\xC2\xA0", " "},
                                           {"\f", " "},          {"\v", " "},          {"\x1A", " "}};

static size_t newline_length(const char *at) { return *at == '\r' ? 1 + (at[1] == '\n') : *at == '\n'; }

static void pass_newline(line_reader *reader) {
    reader->rest += newline_length(reader->rest);
    reader->passed++;
}

static void replace(line_reader *reader, size_t length, const char *with) {
    text_add(&reader->line, with);
    reader->rest += length;
}

static void take_code(line_reader *reader) {
    const char *at = reader->rest;
    for (size_t i = 0; !isprint((unsigned char)*at) && i < COUNT_OF(invisible); i++)
        if (string_starts_with(at, invisible[i][0]))
            replace(reader, strlen(invisible[i][0]), invisible[i][1]);
    if (reader->rest != at)
        return;
    if (at[0] == '\\' && newline_length(at + 1)) {
        reader->rest++;
        pass_newline(reader);
    } else if (at[0] == '/' && at[1] == '/') {
        replace(reader, strcspn(at, "\r\n"), "");
    } else if (at[0] == '/' && at[1] == '*') {
        reader->in_comment = true;
        reader->comment_number = reader->passed;
        replace(reader, 2, "  ");
    } else {
        text_add_bytes(&reader->line, reader->rest++, 1);
    }
}

bool line_next(line_reader *reader) {
    if (!*reader->rest)
        return false;
    reader->number = reader->passed;
    reader->line.length = 0;
    text_add(&reader->line, "");
    size_t indent = 0;
    while (*reader->rest) {
        if (newline_length(reader->rest)) {
            pass_newline(reader);
            indent += strspn(reader->line.chars + indent, " \t");
            if (!reader->in_comment || reader->line.chars[indent] != '#') /* a comment does not end a directive */
                break;
        } else if (!reader->in_comment) {
            take_code(reader);
        } else {
            reader->in_comment = !string_starts_with(reader->rest, "*/");
            replace(reader, reader->in_comment ? 1 : 2, reader->in_comment ? " " : "  ");
        }
    }
    return true;
}

char *lines_without_comments(const char *code) {
    text clean = {0};
    text_add(&clean, "");
    line_reader reader = {.rest = code};
    while (line_next(&reader)) {
        text_add(&clean, reader.line.chars);
        text_add(&clean, "\n");
    }
    free(reader.line.chars);
    return clean.chars;
}

text_span line_from(const char *start) { return (text_span){start, start + strcspn(start, "\n")}; }

const char *line_directive(const char *line, const char *name) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    text_span rest = line_from(line + 1);
    if (!span_is(token_next(&rest), name))
        return NULL;
    return rest.start + strspn(rest.start, " \t");
}
