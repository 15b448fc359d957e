#include "program/token.h"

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

text_span token_next(text_span *rest) {
    while (rest->start < rest->end && isspace((unsigned char)*rest->start))
        rest->start++;
    text_span token = {rest->start, rest->start};
    while (token.end < rest->end && (isalnum((unsigned char)*token.end) || *token.end == '_'))
        token.end++;
    if (token.end == token.start && token.end < rest->end)
        token.end++;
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

bool token_is_name(text_span token) {
    return span_length(token) && (isalpha((unsigned char)*token.start) || *token.start == '_');
}

bool token_is_numeric_type(text_span token) {
    return token_is_name(token) &&
           span_is_among(token, "float vec2 vec3 vec4 int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4 bool bvec2 bvec3 "
                                "bvec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4");
}
