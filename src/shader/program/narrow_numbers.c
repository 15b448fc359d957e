#include "shader/program/narrow_numbers.h"

#include <string.h>

/* How a narrow name starts, and what takes the place of that. */
static const struct {
    const char *narrow, *wide;
    bool is_float;
} names[] = {
    {"float16_t", "float", true},
    {"f16vec", "vec", true},
    {"f16mat", "mat", true},
    {"packFloat2x16", "packHalf2x16", true},
    {"unpackFloat2x16", "unpackHalf2x16", true},
    {"int16_t", "int", false},
    {"uint16_t", "uint", false},
    {"int8_t", "int", false},
    {"uint8_t", "uint", false},
    {"i16vec", "ivec", false},
    {"u16vec", "uvec", false},
    {"i8vec", "ivec", false},
    {"u8vec", "uvec", false},
};

bool narrow_numbers_widen(token_editor *glsl) {
    bool had_floats = false;
    for (size_t i = 0; i < glsl->count; i++) {
        const text_span token = glsl->items[i];
        if (token_is_number(token) && token.end[-1] == 's') /* as in 3s and 3us */
            glsl->in_place[i] = arena_copy(&glsl->pool, token.start, span_length(token) - 1);
        for (size_t k = 0; k < COUNT_OF(names) && !glsl->in_place[i]; k++) {
            const size_t length = strlen(names[k].narrow);
            if (strncmp(token.start, names[k].narrow, length) != 0 ||
                token.start + length + strspn(token.start + length, "234x") != token.end)
                continue;
            glsl->in_place[i] = arena_format(&glsl->pool, "%s%.*s", names[k].wide, (int)(span_length(token) - length),
                                             token.start + length);
            had_floats |= names[k].is_float;
        }
    }
    return had_floats;
}
