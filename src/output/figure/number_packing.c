#include "output/figure/number_packing.h"

enum { DIGIT_BITS = 5, MORE_DIGITS = 1 << DIGIT_BITS, LONGEST_NUMBER = 7, CHUNK_BYTES = 8192, SHORTEST_RUN = 3 };

static inline char *put_number(char *at, uint32_t number) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; number >= MORE_DIGITS * MORE_DIGITS; number >>= DIGIT_BITS)
        *at++ = digits[MORE_DIGITS | number % MORE_DIGITS];
    /* One digit or two, with no branch: which it is cannot be predicted. */
    uint32_t two = number >= MORE_DIGITS;
    at[0] = digits[two * MORE_DIGITS | number % MORE_DIGITS];
    at[1] = digits[number >> DIGIT_BITS];
    return at + 1 + two;
}

static inline int32_t difference_at(const int32_t *values, size_t index, size_t stride) {
    return values[index] - (index < stride ? 0 : values[index - stride]);
}

static inline bool starts_run(const int32_t *values, size_t index, size_t stride, int32_t last) {
    bool same = true;
    for (size_t k = 0; k < SHORTEST_RUN; k++)
        same &= difference_at(values, index + k, stride) == last;
    return same;
}

void pack_numbers(text *out, const int32_t *values, size_t count, size_t stride) {
    text_format(out, "{count:%zu,stride:%zu,digits:\"", count, stride);
    char chunk[CHUNK_BYTES + 2 + LONGEST_NUMBER], *at = chunk;
    int32_t last = 0;
    for (size_t index = 0; index < count;) {
        if (index + SHORTEST_RUN <= count && starts_run(values, index, stride, last)) {
            size_t first = index;
            while (index < count && difference_at(values, index, stride) == last)
                index++;
            at = put_number(put_number(at, 0), (uint32_t)(index - first));
        } else {
            last = difference_at(values, index++, stride);
            at = put_number(at, (uint32_t)(last < 0 ? -2 * last : 2 * last + 1));
        }
        if (at - chunk >= CHUNK_BYTES) {
            text_add_bytes(out, chunk, (size_t)(at - chunk));
            at = chunk;
        }
    }
    text_add_bytes(out, chunk, (size_t)(at - chunk));
    text_add(out, "\"}");
}
