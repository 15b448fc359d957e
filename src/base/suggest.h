/* "Did you mean" for names that were nearly right. */
#pragma once

#include <stddef.h>

typedef struct {
    char text[640];
} suggestion;

/* The nearest of `known` if `word` looks like a slip for it, otherwise NULL. */
const char *suggest_nearest(const char *word, const char *const *known, size_t count);

/* "did you mean 'x'?" for a near miss, otherwise "use one of a, b, c". */
suggestion suggest(const char *word, const char *const *known, size_t count);
