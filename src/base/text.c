#include "base/text.h"

#include <ctype.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void text_add_bytes(text *out, const char *bytes, size_t count) {
    if (!out->chars || out->length + count >= out->capacity) {
        out->capacity = 2 * (out->length + count) + 64;
        out->chars = memory_resize(out->chars, out->capacity, 1);
    }
    memcpy(out->chars + out->length, bytes, count);
    out->length += count;
    out->chars[out->length] = '\0';
}

void text_add(text *out, const char *string) { text_add_bytes(out, string, strlen(string)); }

char *string_format_list(const char *format, va_list arguments) {
    char *formatted;
    if (vasprintf(&formatted, format, arguments) < 0)
        _Exit(MEMORY_EXIT_STATUS);
    return formatted;
}

void text_format(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = string_format_list(format, arguments);
    va_end(arguments);
    text_add(out, formatted);
    free(formatted);
}

char *string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = string_format_list(format, arguments);
    va_end(arguments);
    return formatted;
}

double number_as_reported(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", value + 0.0);
    return strtod(digits, NULL);
}

bool string_starts_with(const char *string, const char *prefix) { return !strncmp(string, prefix, strlen(prefix)); }

char *string_to_valid_utf8(const char *string) {
    size_t left = strlen(string), room = 3 * left;
    char *copy = NEW(char, room + 1), *in = (char *)string, *out = copy;
    iconv_t converter = iconv_open("UTF-8", "UTF-8");
    while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && left) {
        out = stpcpy(out, "\xEF\xBF\xBD");
        room -= 3;
        in++;
        left--;
    }
    iconv_close(converter);
    return copy;
}

bool string_holds_any(const char *string, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (parts[i] && strstr(string, parts[i]))
            return true;
    return false;
}

bool string_list_has(const string_list *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], string))
            return true;
    return false;
}

int string_order(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

void text_add_percent_encoded(text *out, const char *path) {
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        text_format(out, isalnum(*c) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
}

void text_add_percent_decoded(text *out, const char *start, const char *end) {
    text_add(out, "");
    for (const char *c = start; c < end; c++) {
        char byte = *c;
        if (byte == '%' && end - c > 2 && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            byte = (char)strtol((char[]){c[1], c[2], 0}, NULL, 16);
            c += 2;
        }
        text_add_bytes(out, &byte, 1);
    }
}
