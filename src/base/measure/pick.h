/* Picks a few samples to stand for all of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/vec.h"

/* Steps of this share of a range never fall into step with a grid's rows, and any first few are evenly spread. */
#define GOLDEN_SECTION 0.6180339887498949

/* The i-th of `count` things, in an order whose first few are spread over them all. A prime stride misses no pattern.
 */
static inline size_t pick_scattered(size_t i, size_t count) { return (size_t)((uint64_t)i * 2654435761u % count); }

/* The weights of two corners of the i-th point of a triangle. Steps by the plastic number's powers spread evenly over a
 * square, which is folded into the triangle. */
static inline dvec2 pick_in_triangle(size_t i) {
    const double a = fmod(0.7548776662 * (double)(i + 1), 1), b = fmod(0.5698402910 * (double)(i + 1), 1);
    return a + b > 1 ? (dvec2){1 - a, 1 - b} : (dvec2){a, b};
}

/* Writes `count` indices of `eligible` samples, of which there are `total` flags. If any eligible sample is `wrong`,
 * every other pick is such a one, starting with the first. Any first few picks are as well spread as the rest, and
 * picks may repeat. False, with nothing written, if no sample is eligible. */
bool pick_samples(const bool *eligible, const bool *wrong, size_t total, size_t *picks, size_t count);
