/* JavaScript and TypeScript as tokens: enough to find strings and the names round them, with no parsing. */
#pragma once

#include "base/memory.h"

typedef enum { JS_END, JS_NAME, JS_NUMBER, JS_STRING, JS_TEMPLATE, JS_SIGN } js_kind;

/* A string or a template includes its quotes, and a template all that it interpolates. A sign is one character. */
typedef struct {
    js_kind kind;
    const char *start, *end;
} js_token;

typedef LIST(js_token) js_tokens;

/* Appends the tokens between `start` and `end`, without comments and regular expressions, and then a JS_END. False if
 * templates nest deeper than LIMIT_SCRIPT_DEPTH. */
bool js_lex(const char *start, const char *end, js_tokens *tokens);

/* The brace that closes the `${` before `start`, or `end`. */
const char *js_interpolation_end(const char *start, const char *end);

bool js_is(js_token token, const char *word);
bool js_same(js_token a, js_token b);
static inline size_t js_length(js_token token) { return (size_t)(token.end - token.start); }

/* A string's token without its quotes; any other as it is. */
js_token js_unquoted(js_token token);

/* Past the last, it is the end. */
static inline js_token js_token_at(const js_tokens *tokens, size_t index) {
    return index < tokens->count ? tokens->items[index] : (js_token){0};
}
