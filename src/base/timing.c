#include "base/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void timing_mark(const char *stage) {
    struct timespec now;
    if (getenv("NORMA_TIMING") && !clock_gettime(CLOCK_MONOTONIC, &now))
        fprintf(stderr, "timing %s %lld.%06ld\n", stage, (long long)now.tv_sec, now.tv_nsec / 1000);
}
