/* Words, cells and wrapped sentences for a terminal, coloured if it takes colour. */
#pragma once

#include "output/report/terminal_report.h"
#include "output/report/wording.h"

/* Looks, as SGR parameters. */
#define PLAIN ""
#define BOLD "1"
#define DIM "2"
#define RED "1;31"
#define GREEN "32"
#define YELLOW "1;33"

typedef struct {
    text *out;
    const table_style *style;
    arena pool;
} terminal;

/* In characters, which is near enough to columns. */
size_t terminal_width(const char *string);

void terminal_put(terminal *to, const char *look, const char *string);
void terminal_spaces(terminal *to, size_t count);
void terminal_end_line(terminal *to);

/* Padded to `width`, with a gap after it. */
void terminal_cell(terminal *to, const char *look, const char *string, size_t width, bool right_aligned);

/* A whole line, or several: the label in `look`, then the sentence, wrapped under its own start. */
void terminal_remark(terminal *to, size_t indent, const char *look, remark each);
