#include "analysis/mend/perturbed_numbers.h"

#include <string.h>

#include "base/thresholds/mend.h"

/* The golden ratio spreads them evenly over the range. */
double perturbing_factor(size_t index) {
    return least_perturbing_factor +
           fmod(0.13 + 0.618 * perturbing_factor_range * (double)index, perturbing_factor_range);
}

static double length_of(const double *numbers, size_t count) {
    double squared = 0;
    for (size_t k = 0; k < count; k++)
        squared += numbers[k] * numbers[k];
    return sqrt(squared);
}

void perturb_numbers(const uniform *value, size_t index, bool zeros_too, double *out) {
    const double length = length_of(value->numbers, value->count);
    const double switched_on = value_for_zero * (length > 0 ? length : 1);
    for (size_t k = 0; k < value->count; k++) {
        if (strcasestr(value->name, "time"))
            out[k] = perturbing_factor(index) * value->numbers[k] + seconds_later;
        else if (value->numbers[k] == 0 && zeros_too)
            out[k] = perturbing_factor(index + k) * switched_on;
        else
            out[k] = perturbing_factor(index + k) * value->numbers[k];
    }
    if (value->count == 1 || fabs(length - 1) > mathematical_mismatch)
        return;
    const double scale = length / length_of(out, value->count);
    for (size_t k = 0; k < value->count; k++)
        out[k] *= scale;
}
