/* The one rule for how many bad samples fail a draw, and for how many may go unscored. */
#pragma once

#include "base/measure/stats.h"
#include "base/thresholds/judge.h"

/* Whether `over` samples beyond the tolerance are too many of `count`. */
static inline bool fault_by_share(size_t over, size_t count) { return SAMPLES_PER_OUTLIER * over > count; }

/* Whether a single vertex that is this many degrees off is too far. Pixels have no such rule, since along an outline
 * one may show either surface. */
static inline bool fault_by_one_vertex(double degrees, double tolerance) {
    return degrees > GROSS_VERTEX_ERROR * tolerance;
}

/* Both of those. A normal that is zero or not finite is a fault by itself. */
static inline bool fault_in_stats(const stats *figures, double tolerance, bool at_vertices) {
    return figures->invalid || fault_by_share(figures->over, figures->count) ||
           (at_vertices && fault_by_one_vertex(figures->beyond, tolerance));
}

/* Whether so many samples have no reference that the rest cannot speak for the draw. */
static inline bool too_many_excluded(size_t excluded, size_t scored) { return SCORED_PER_EXCLUDED * excluded > scored; }
