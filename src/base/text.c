#include "base/text.h"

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

static char *format_list(const char *format, va_list arguments) {
    char *formatted;
    if (vasprintf(&formatted, format, arguments) < 0)
        _Exit(MEMORY_EXIT_STATUS);
    return formatted;
}

void text_format(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = format_list(format, arguments);
    va_end(arguments);
    text_add(out, formatted);
    free(formatted);
}

char *string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = format_list(format, arguments);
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
