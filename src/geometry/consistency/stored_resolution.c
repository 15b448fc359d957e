/* The resolution is the outlier limit plus the mesh's doubt: the angle within which all but a fiftieth of its points,
 * and of its area, lie of their recipes, with no excuse made. That bounds an error in both directions.
 *
 * - One that is there already, and was excused or taken for noise. If it covers a twentieth, it is part of the doubt.
 * - One that is added. Over half of any twentieth is now within the doubt, so turning it by the resolution takes that
 *   half past the limit, and half a twentieth of outliers is a fault. The exceptions are normals that land on another
 *   recipe, and so are right again, and a patch that is excused or small enough to raise the noise. The first case then
 *   holds for that.
 *
 * The other tests often find less than this on a noisy mesh, but they promise nothing. */
#include "geometry/consistency/stored_resolution.h"

#include <stdlib.h>

#include "base/measure/stats.h"
#include "base/thresholds/consistency.h"
#include "geometry/consistency/outlying_normals.h"

typedef struct {
    double off, area;
} weighed_point;

static int furthest_first(const void *a, const void *b) {
    const double first = ((const weighed_point *)a)->off, second = ((const weighed_point *)b)->off;
    return (first < second) - (first > second);
}

/* A few points may carry much of the area. One that only slivers meet at is not judged, and so may be off by anything.
 */
static double doubt_by_area(const measured_mesh *m, const float *offs) {
    const size_t count = m->links.point_count;
    weighed_point *points = NEW(weighed_point, count);
    for (size_t point = 0; point < count; point++)
        points[point].off = isnan(offs[point]) ? 180 : (double)offs[point];
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++)
        if (!m->faces[corner / 3].skirt)
            points[topology_point(&m->links, corner)].area += (double)m->faces[corner / 3].area / 3;
    qsort(points, count, sizeof *points, furthest_first);
    double doubt = 0, beyond = 0;
    for (size_t i = 0; i < count && beyond <= (1 - DOUBT_PERCENTILE / 100.0) * m->area; i++) {
        doubt = points[i].off;
        beyond += points[i].area;
    }
    free(points);
    return doubt;
}

double stored_resolution(const measured_mesh *m, const recipe_fit *fits) {
    float *offs = normal_recipes_by_point(m, fits);
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++)
        if (m->faces[corner / 3].bent)
            offs[topology_point(&m->links, corner)] = 180;
    const double by_area = doubt_by_area(m, offs);
    const double by_count = stats_percentile(offs, m->links.point_count, DOUBT_PERCENTILE);
    free(offs);
    if (isnan(by_count))
        return NAN;
    return fmin(outlying_normals_limit(m, fits) + fmax(fmax(by_count, by_area), LEAST_DOUBT_DEGREES), 180);
}
