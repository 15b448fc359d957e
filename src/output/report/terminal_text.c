#include "output/report/terminal_text.h"

#include <stdlib.h>
#include <string.h>

#include "output/report/escape.h"

enum { LABEL_WIDTH = 7, LEAST_WRAP_WIDTH = 50 };

/* The columns that `length` bytes take. Escaping leaves no ESC but those that start a look. */
static size_t columns_of(const char *string, size_t length) {
    size_t width = 0;
    for (size_t i = 0; i < length; i++) {
        if (string[i] == '\033')
            i += strcspn(string + i, "m");
        else
            width += (string[i] & 0xC0) != 0x80;
    }
    return width;
}

size_t terminal_width(const char *string) { return columns_of(string, strlen(string)); }

void terminal_put(terminal *to, const char *look, const char *string) {
    bool styled = to->style->color && *look && *string;
    if (styled)
        text_format(to->out, "\033[%sm", look);
    escape_terminal(to->out, string);
    text_add(to->out, styled ? "\033[0m" : "");
}

void terminal_spaces(terminal *to, size_t count) { text_format(to->out, "%*s", (int)count, ""); }

void terminal_end_line(terminal *to) {
    while (to->out->length && to->out->chars[to->out->length - 1] == ' ')
        to->out->length--;
    text_add(to->out, "\n");
}

void terminal_cell(terminal *to, const char *look, const char *string, size_t width, bool right_aligned) {
    size_t used = terminal_width(string), padding = width > used ? width - used : 0;
    terminal_spaces(to, right_aligned ? padding : 0);
    terminal_put(to, look, string);
    terminal_spaces(to, right_aligned ? 2 : padding + 2);
}

/* Continues a line that has reached column `indent`. Code is bold, and without colour keeps its backticks. */
static void put_wrapped(terminal *to, const char *sentence, size_t indent) {
    text escaped = {0};
    bool color = to->style->color;
    escape_prose(&escaped, sentence, escape_terminal, color ? "\033[" BOLD "m" : "`", color ? "\033[0m" : "`");
    size_t room = to->style->width >= LEAST_WRAP_WIDTH ? to->style->width : (size_t)-1, column = indent;
    for (const char *word = text_string(&escaped); *word;) {
        size_t length = strcspn(word, " "), width = columns_of(word, length);
        if (column > indent && column + width > room) {
            terminal_end_line(to);
            terminal_spaces(to, column = indent);
        }
        length += word[length] == ' ';
        text_add_bytes(to->out, word, length);
        word += length;
        column += width + 1;
    }
    free(escaped.chars);
}

void terminal_remark(terminal *to, size_t indent, const char *look, remark each) {
    terminal_spaces(to, indent);
    terminal_cell(to, look, each.label, LABEL_WIDTH, false);
    if (wording_is_verbatim(each))
        terminal_put(to, PLAIN, each.text);
    else
        put_wrapped(to, each.text, indent + LABEL_WIDTH + 2);
    terminal_end_line(to);
}
