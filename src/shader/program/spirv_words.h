/* Stepping through SPIR-V. The preloaded library uses this too, so it needs nothing else. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SPIRV_BOUND_WORD = 3, SPIRV_HEADER_WORDS = 5 };

/* One instruction. Reading past its end gives 0, which is never a valid id, so broken input cannot overrun. */
typedef struct {
    const uint32_t *words;
    uint32_t opcode, length;
} instruction;

static inline uint32_t instruction_word(instruction in, size_t index) {
    return index < in.length ? in.words[index] : 0;
}

/* The instruction that starts at `words`. Its length is 0 if it does not end by `end`. */
static inline instruction instruction_at(const uint32_t *words, const uint32_t *end) {
    if (words >= end || *words >> 16 > (size_t)(end - words))
        return (instruction){.words = words};
    return (instruction){words, *words & 0xFFFF, *words >> 16};
}

/* The string that starts at word `index`, or "" if it does not end within the instruction. */
static inline const char *instruction_string(instruction in, size_t index) {
    for (size_t i = index; i < in.length; i++)
        if (!(in.words[i] >> 24))
            return (const char *)&in.words[index];
    return "";
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_INSTRUCTION(in, first_word, count)                                                                        \
    for (instruction in = instruction_at((first_word) + ((count) < SPIRV_HEADER_WORDS ? (count) : SPIRV_HEADER_WORDS), \
                                         (first_word) + (count));                                                      \
         in.length; in = instruction_at(in.words + in.length, (first_word) + (count)))
// NOLINTEND(bugprone-macro-parentheses)
