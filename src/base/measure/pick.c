#include "base/measure/pick.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

/* Away from 0, which on a grid is a corner. */
#define FIRST_PLACE 0.37

bool pick_samples(const bool *eligible, const bool *wrong, size_t total, size_t *picks, size_t count) {
    uint32_t *all = memory_resize(NULL, total, sizeof *all), *wrong_ones = memory_resize(NULL, total, sizeof *all);
    size_t all_count = 0, wrong_count = 0;
    for (uint32_t i = 0; i < total; i++) {
        if (eligible[i])
            all[all_count++] = i;
        if (eligible[i] && wrong[i])
            wrong_ones[wrong_count++] = i;
    }
    for (size_t k = 0; all_count && k < count; k++) {
        double place = fmod(FIRST_PLACE + GOLDEN_SECTION * (double)k, 1);
        if (wrong_count && k % 2 == 0)
            picks[k] = wrong_ones[(size_t)(place * (double)wrong_count)];
        else
            picks[k] = all[(size_t)(place * (double)all_count)];
    }
    free(all);
    free(wrong_ones);
    return all_count;
}
