/* Building strings. norma never calls setlocale, so numbers always have a decimal point. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"
#include "base/memory.h"

/* Start it zeroed, and free(chars). `chars` is NUL-terminated once anything has been added. */
typedef struct {
    char *chars;
    size_t length, capacity;
} text;

void text_add(text *out, const char *string);
void text_add_bytes(text *out, const char *bytes, size_t count);
PRINTF_LIKE(2) void text_format(text *out, const char *format, ...);

static inline void text_add_range(text *out, const char *start, const char *end) {
    text_add_bytes(out, start, (size_t)(end - start));
}

/* A path as a URI spells it, with %20 and the like; and the path that such a spelling stands for. */
void text_add_percent_encoded(text *out, const char *path);
void text_add_percent_decoded(text *out, const char *start, const char *end);

/* The string so far, "" when nothing has been added. */
static inline const char *text_string(const text *from) { return from->chars ? from->chars : ""; }

/* A new string, to free(). */
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *string_format(const char *format, ...);
__attribute__((returns_nonnull)) char *string_format_list(const char *format, va_list arguments);

/* The number rounded to the 7 significant digits that reports give, which are all that fp32 normals support. */
double number_as_reported(double value);

bool string_starts_with(const char *string, const char *prefix);

/* Some of the `parts` may be NULL. */
bool string_holds_any(const char *string, const char *const *parts, size_t count);

bool string_list_has(const string_list *list, const char *string);

/* For qsort, on an array of strings. */
int string_order(const void *a, const void *b);

/* A copy, to free(), with each byte that is not UTF-8 replaced by U+FFFD: JSON and cairo refuse such bytes. */
char *string_to_valid_utf8(const char *string);
