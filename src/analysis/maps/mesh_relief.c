#include "analysis/maps/mesh_relief.h"

#include <stdlib.h>

#include "base/thresholds/maps.h"
#include "base/thresholds/roles.h"

/* How a channel's values go with the triangles' own tilt in the direction in which that channel tilts the normal. It is
 * near 0 for detail that the mesh does not have, and NaN where the triangles have no tilt to speak of. */
static double correlation_with_mesh(const map_response *response, size_t lookup, const dvec3 *flat,
                                    const map_tilts *tilts, size_t axis) {
    double both = 0, of_map = 0, of_mesh = 0, count = 0;
    for (size_t i = 0; i < response->count; i++) {
        const dvec3 tilt = tilts[i].of[axis], face = response->surface[i].face,
                    texel = map_response_texel(response, i, lookup);
        const double side = dvec3_dot(face, flat[i]) < 0 ? -1 : 1;
        const double by_mesh = side * dvec3_dot(face, dvec3_normalize(tilt)),
                     by_map = (axis ? texel.y : texel.x) * dvec3_length(tilt);
        if (!(dvec3_length(tilt) > LEAST_MAP_STRENGTH) || !isfinite(by_mesh * by_map))
            continue;
        both += by_map * by_mesh;
        of_map += by_map * by_map;
        of_mesh += by_mesh * by_mesh;
        count++;
    }
    const bool is_bent =
        count >= FEWEST_RELIEF_SITES && DEGREES_PER_RADIAN * sqrt(fmin(of_map, of_mesh) / count) > DISPLACED_ANGLE;
    return is_bent ? both / sqrt(of_map * of_mesh) : (double)NAN;
}

void mesh_relief_find_reversed(map_response *response, size_t lookup, const dvec3 *flat, bool reversed[2]) {
    map_tilts *tilts = map_response_tilts(response, lookup, flat);
    for (size_t axis = 0; axis < 2; axis++)
        reversed[axis] = correlation_with_mesh(response, lookup, flat, tilts, axis) < -LEAST_RELIEF_CORRELATION;
    free(tilts);
}
