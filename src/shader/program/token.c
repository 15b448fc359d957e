#include "shader/program/token.h"

#include <ctype.h>
#include <string.h>

text_span span_of(const char *string) { return (text_span){string, string + strlen(string)}; }

bool spans_equal(text_span a, text_span b) {
    return span_length(a) == span_length(b) && (!span_length(a) || !memcmp(a.start, b.start, span_length(a)));
}

bool span_is(text_span span, const char *string) { return spans_equal(span, span_of(string)); }

bool span_is_among(text_span span, const char *words) {
    while (*words) {
        const text_span word = {words, words + strcspn(words, " ")};
        if (spans_equal(span, word))
            return true;
        words = word.end + (*word.end == ' ');
    }
    return false;
}

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

bool token_is_number(text_span token) {
    const char *first_digit = span_length(token) > 1 && *token.start == '.' ? token.start + 1 : token.start;
    return span_length(token) && isdigit((unsigned char)*first_digit);
}

/* Each of these is given the text from the token's first character on. */
static const char *name_end(text_span code) {
    const char *at = code.start;
    while (at < code.end && is_name_character(*at))
        at++;
    return at;
}

static const char *number_end(text_span code) {
    const bool hexadecimal = span_length(code) > 1 && tolower((unsigned char)code.start[1]) == 'x';
    const char *at = code.start + 1;
    for (; at < code.end; at++) {
        const bool signs_exponent = (*at == '+' || *at == '-') && !hexadecimal && tolower((unsigned char)at[-1]) == 'e';
        if (!is_name_character(*at) && *at != '.' && !signs_exponent)
            break;
    }
    return at;
}

static const char *operator_end(text_span code) {
    const char first = *code.start, *at = code.start + 1;
    if (at < code.end && *at == first && strchr("+-&|^<>", first)) {
        at++;
        if (first != '<' && first != '>') /* of the doubled signs, only shifts have an assignment */
            return at;
    }
    if (at < code.end && *at == '=' && strchr("+-*/%&|^<>=!", first))
        at++;
    return at;
}

text_span token_next(text_span *rest) {
    while (rest->start < rest->end && isspace((unsigned char)*rest->start))
        rest->start++;
    text_span token = *rest;
    if (token_is_name(*rest))
        token.end = name_end(*rest);
    else if (token_is_number(*rest))
        token.end = number_end(*rest);
    else if (span_length(*rest))
        token.end = operator_end(*rest);
    rest->start = token.end;
    return token;
}

text_span token_next_in_code(text_span *rest) {
    text_span token;
    while (span_is(token = token_next(rest), "#"))
        while (rest->start < rest->end && *rest->start != '\n')
            rest->start++;
    return token;
}

bool token_accept(text_span *rest, const char *expected) {
    text_span ahead = *rest, wanted = span_of(expected);
    for (text_span token; span_length(token = token_next(&wanted));)
        if (!spans_equal(token, token_next(&ahead)))
            return false;
    *rest = ahead;
    return true;
}

/* Searching for the bytes is many times faster than taking every token, and an engine's shader is long. */
static const char *find_name(text_span code, text_span wanted, bool whole) {
    for (const char *at = code.start; span_length(wanted) && at < code.end; at++) {
        at = memmem(at, (size_t)(code.end - at), wanted.start, span_length(wanted));
        if (!at)
            break;
        const char *after = at + span_length(wanted);
        const bool starts_name = at == code.start || !is_name_character(at[-1]);
        const bool ends_name = after == code.end || !is_name_character(*after);
        if (starts_name && (ends_name || !whole))
            return at;
    }
    return NULL;
}

const char *token_find(text_span code, text_span name) { return find_name(code, name, true); }
const char *token_find_prefix(text_span code, text_span prefix) { return find_name(code, prefix, false); }

bool token_is_name(text_span token) {
    return span_length(token) && (isalpha((unsigned char)*token.start) || *token.start == '_');
}

bool token_is_numeric_type(text_span token) {
    return token_is_name(token) &&
           span_is_among(token, "float vec2 vec3 vec4 int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4 bool bvec2 bvec3 "
                                "bvec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4");
}
