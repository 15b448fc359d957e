/* The resolution is the outlier limit plus the mesh's doubt: the angle within which all but a fiftieth of its points
 * lie of their recipes, with no excuse made. That bounds an error in both directions.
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

double stored_resolution(const measured_mesh *m, const recipe_fit *fits) {
    float *offs = normal_recipes_by_point(m, fits);
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++)
        if (m->faces[corner / 3].bent)
            offs[topology_point(&m->links, corner)] = 180;
    const double doubt = stats_percentile(offs, m->links.point_count, DOUBT_PERCENTILE);
    free(offs);
    if (isnan(doubt))
        return NAN;
    return fmin(outlying_normals_limit(m, fits) + fmax(doubt, LEAST_DOUBT_DEGREES), 180);
}
