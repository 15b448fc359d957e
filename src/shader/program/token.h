/* The scanner of shader text, for GLSL and HLSL. A token is a name, a whole number such as 1.5e-3f, an operator such
 * as <<=, or any other single character. The text has no comments: line_reader.h takes them out as it is read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/string_map.h"

/* A stretch of borrowed text. */
typedef struct {
    const char *start, *end;
} text_span;

text_span span_of(const char *string);
static inline size_t span_length(text_span span) { return (size_t)(span.end - span.start); }
bool span_is(text_span span, const char *string);
bool spans_equal(text_span a, text_span b);

/* Whether it is one of `words`, which are parted by spaces. */
bool span_is_among(text_span span, const char *words);

/* For printf's "%.*s". */
#define SPAN_ARGUMENTS(span) (int)span_length(span), (span).start

/* Takes one token off `rest`. It is empty at the end. */
text_span token_next(text_span *rest);

/* The same, passing over preprocessor directives. */
text_span token_next_in_code(text_span *rest);
static inline text_span token_peek_in_code(text_span rest) { return token_next_in_code(&rest); }

/* Takes the tokens of `expected` off `rest` if it starts with them all. Otherwise it takes nothing. */
bool token_accept(text_span *rest, const char *expected);

/* Where `name` first stands in `code` as a whole name, or NULL. The second finds any name that starts with `prefix`. */
const char *token_find(text_span code, text_span name);
const char *token_find_prefix(text_span code, text_span prefix);

bool token_is_name(text_span token);
bool token_is_number(text_span token);

/* Whether it names one of GLSL's scalars, vectors or matrices. */
bool token_is_numeric_type(text_span token);

static inline bool span_is_in_map(const string_map *names, text_span name) {
    return span_length(name) && string_map_get_n(names, name.start, span_length(name));
}
