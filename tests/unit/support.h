/* What every unit test needs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

/* NaN fails. */
#define assert_near(got, want, tolerance)                                                                              \
    do {                                                                                                               \
        double got_ = (got), want_ = (want);                                                                           \
        if (!(fabs(got_ - want_) <= (tolerance)))                                                                      \
            fail_msg("%s is %.12g, wanted %.12g", #got, got_, want_);                                                  \
    } while (0)

#define assert_contains(string, part)                                                                                  \
    do {                                                                                                               \
        if (!strstr(string, part))                                                                                     \
            fail_msg("'%s' lacks '%s'", string, part);                                                                 \
    } while (0)

/* Uniform in [low, high), from a seed that the test chooses. */
static inline double random_between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}
