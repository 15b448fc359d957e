/* A normal that matches no recipe differs from the usual one by a residual. That is noise if three things hold along
 * the edges. The residuals at an edge's ends must be unrelated: those of edited or exact normals are alike. And the
 * stored normals must be the rougher of the two sets: on a scan with smoothed normals, it is the faces that are noisy.
 * Last, they must be less square to the edges than the usual ones: exact normals on waves that a mesh barely samples
 * are more. */
#include "geometry/consistency/noisy_normals.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "base/measure/stats.h"
#include "base/thresholds/assets.h"

enum { FEWEST_NORMALS = 12, MOST_EDGES = 20000 };

static double squared(dvec3 a) { return dvec3_dot(a, a); }

/* 0 for a mesh with too few normals to tell. */
static double median_residual(const measured_mesh *m, const recipe_fit *fits) {
    float *angles = NEW(float, m->part->vertex_count);
    size_t count = 0;
    for (size_t i = 0; i < m->part->vertex_count; i++)
        if (!isnan(fits[i].off_usual))
            angles[count++] = fits[i].matched ? 0 : fits[i].off_usual;
    const double median = count < FEWEST_NORMALS ? 0 : stats_percentile(angles, count, 50);
    free(angles);
    return median;
}

double noisy_normals_degrees(const measured_mesh *m, const recipe_fit *fits) {
    const double degrees = median_residual(m, fits);
    if (degrees < LEAST_NOISE_DEGREES)
        return 0;
    /* Sums of squares: of the residuals, of their changes along edges, of the stored changes less the usual, and of the
     * stored normals along the edges less the usual. */
    double residuals = 0, changes = 0, added = 0, off_square = 0;
    const size_t edge_count = 3 * m->part->triangle_count;
    for (size_t i = 0; i < edge_count && i < MOST_EDGES; i++) {
        const size_t edge = pick_scattered(i, edge_count);
        const uint32_t from = m->part->indices[edge], to = m->part->indices[corner_next(edge)];
        if (isnan(fits[from].off_usual + fits[to].off_usual))
            continue;
        const dvec3 here = measured_normal(m, from), there = measured_normal(m, to);
        const dvec3 stored = dvec3_sub(there, here), usual = dvec3_sub(fits[to].usual, fits[from].usual);
        residuals += squared(dvec3_sub(here, fits[from].usual)) + squared(dvec3_sub(there, fits[to].usual));
        changes += squared(dvec3_sub(stored, usual));
        const dvec3 along = dvec3_normalize(measured_edge(m, edge));
        if (dvec3_is_finite(along))
            off_square += pow(dvec3_dot(along, dvec3_add(here, there)), 2) -
                          pow(dvec3_dot(along, dvec3_add(fits[from].usual, fits[to].usual)), 2);
        added += squared(stored) - squared(usual);
    }
    /* For pure noise the first three are equal, though hard edges add a large term of either sign to the third. Under
     * smoothed normals it is the opposite of the others. */
    return changes > residuals / 2 && added > -residuals / 4 && off_square > 0 ? degrees : 0;
}
