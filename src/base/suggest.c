#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 48 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static int folded(char letter) { return letter == '_' ? '-' : tolower((unsigned char)letter); }

/* Edits between two words, where swapping two neighbours is one edit and case costs nothing. */
static size_t edits_between(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            cost[i][j] = i + j;
            if (!i || !j)
                continue;
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

const char *suggest_nearest(const char *word, const char *const *known, size_t count) {
    size_t length = strlen(word), fewest = length < 3 ? 1 : length < 6 ? 2 : 3;
    const char *nearest = NULL;
    for (size_t i = 0; i < count && length <= LONGEST; i++) {
        size_t other = strlen(known[i]);
        size_t edits = other <= LONGEST ? edits_between(word, length, known[i], other) : fewest;
        if (edits < fewest) {
            fewest = edits;
            nearest = known[i];
        }
    }
    return nearest;
}

suggestion suggest(const char *word, const char *const *known, size_t count) {
    suggestion result = {"there are none to choose from"};
    const char *nearest = suggest_nearest(word, known, count);
    if (nearest) {
        snprintf(result.text, sizeof result.text, "did you mean '%s'?", nearest);
        return result;
    }
    size_t used = 0;
    for (size_t i = 0; i < count && used < sizeof result.text; i++) {
        const char *lead = i ? ", " : count > 1 ? "use one of " : "use ";
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%s", lead, known[i]);
    }
    return result;
}
