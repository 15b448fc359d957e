#include "output/report/escape.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The bytes of the character at `at` if it is a C0 or C1 control, or U+FFFE or U+FFFF, which XML forbids; else 0. */
static size_t control_length(const unsigned char *at) {
    if (at[0] < ' ' || at[0] == 0x7F)
        return 1;
    if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0)
        return 2;
    return at[0] == 0xEF && at[1] == 0xBF && (at[2] == 0xBE || at[2] == 0xBF) ? 3 : 0;
}

static void escape(text *out, const char *string, const char *special, void (*replace)(text *out, char character)) {
    text_add(out, "");
    while (*string) {
        size_t control = control_length((const unsigned char *)string);
        if (strchr(special, *string))
            replace(out, *string);
        else if (control)
            text_add(out, isspace((unsigned char)*string) ? " " : "\xEF\xBF\xBD");
        else
            text_add_bytes(out, string, 1);
        string += control ? control : 1;
    }
}

static void as_entity(text *out, char character) {
    switch (character) {
    case '<': text_add(out, "&lt;"); break;
    case '>': text_add(out, "&gt;"); break;
    case '&': text_add(out, "&amp;"); break;
    default: text_format(out, "&#%d;", character);
    }
}

static void as_markdown(text *out, char character) {
    if (strchr("<>&", character))
        as_entity(out, character);
    else if (character == '@') /* a word joiner keeps "@name" from notifying anyone */
        text_add(out, "@&#8288;");
    else
        text_format(out, "\\%c", character);
}

static void as_percent(text *out, char character) { text_format(out, "%%%02X", (unsigned char)character); }
static void as_doubled(text *out, char character) { text_format(out, "%c%c", character, character); }

void escape_terminal(text *out, const char *string) { escape(out, string, "", as_percent); }
void escape_markup(text *out, const char *string) { escape(out, string, "<>&\"'", as_entity); }
void escape_markdown(text *out, const char *string) { escape(out, string, "<>&@\\`*_[]|~#$", as_markdown); }
void escape_annotation(text *out, const char *string) { escape(out, string, "%\r\n", as_percent); }
void escape_annotation_property(text *out, const char *string) { escape(out, string, "%\r\n:,", as_percent); }

void escape_log(text *out, const char *lines) {
    text_add(out, "");
    bool at_start = true;
    for (const char *c = lines; *c; c++) {
        const bool is_bracket_command = string_starts_with(c, "#[") || string_starts_with(c, "#vso[");
        if ((at_start && string_starts_with(c, "::")) || (c > lines && c[-1] == '#' && is_bracket_command))
            text_add(out, "\\");
        text_add_bytes(out, c, 1);
        /* The runner trims spaces of every script. */
        at_start = *c == '\n' || (at_start && !isgraph((unsigned char)*c));
    }
}

/* NULL if the backtick opens no code: it may be alone, part of a fence, or a driver's way to quote `this'. */
static char *end_of_code(char *start) {
    char *end = strchr(start + 1, '`');
    return end && end > start + 1 && start[1 + strcspn(start + 1, " `'")] != '\'' ? end : NULL;
}

void escape_prose(text *out, const char *sentence, void (*escape_part)(text *out, const char *string), const char *open,
                  const char *close) {
    char *copy = memory_copy_string(sentence), *rest = copy;
    for (char *start, *end; (start = strchr(rest, '`')) && (end = end_of_code(start));) {
        *start = *end = '\0';
        escape_part(out, rest);
        text_add(out, open);
        escape_part(out, start + 1);
        text_add(out, close);
        rest = end + 1;
    }
    escape_part(out, rest);
    free(copy);
}

void escape_url(text *out, const char *path) {
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || strchr("/.-_", *path))
            text_add_bytes(out, path, 1);
        else
            as_percent(out, *path);
    }
}

void escape_csv(text *out, const char *string) {
    const char *quote = strpbrk(string, ",\"") ? "\"" : "";
    char first = string[strspn(string, " \t\r\n")];
    text_format(out, "%s%s", quote, first && strchr("=+-@", first) ? "'" : "");
    escape(out, string, "\"", as_doubled);
    text_add(out, quote);
}
