/* Adds users' text to a document so that it stays text. Line breaks and tabs become spaces, except in annotations,
 * and other control characters become U+FFFD. */
#pragma once

#include "base/text.h"

void escape_terminal(text *out, const char *string);

/* For XML and HTML, in elements and in quoted attributes. */
void escape_markup(text *out, const char *string);

/* For a paragraph or a table cell, but not the start of a line. */
void escape_markdown(text *out, const char *string);

/* A sentence through `escape_part`, with `open` and `close` in place of each pair of backticks. */
void escape_prose(text *out, const char *sentence, void (*escape_part)(text *out, const char *string), const char *open,
                  const char *close);

/* A relative path as a URL, safe in a quoted attribute. */
void escape_url(text *out, const char *path);

/* One whole field, which no spreadsheet will take for a formula. */
void escape_csv(text *out, const char *string);

/* Whole lines for a CI log, in which the runner takes a line that starts with "::", or holds "##[" or "##vso[", for a
 * command. Each gets a backslash. */
void escape_log(text *out, const char *lines);

/* The message of a GitHub workflow command, and the value of one of its properties. */
void escape_annotation(text *out, const char *string);
void escape_annotation_property(text *out, const char *string);
