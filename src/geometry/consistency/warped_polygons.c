#include "geometry/consistency/warped_polygons.h"

#include <stdlib.h>

#include "base/thresholds/consistency.h"

/* The triangles that hang together with one normal throughout. */
static void gather_polygon(const measured_mesh *m, uint32_t seed, bool *reached, uint32_t *triangles, size_t *count) {
    reached[seed] = true;
    triangles[0] = seed;
    *count = 1;
    for (size_t i = 0; i < 3 * *count; i++) {
        uint32_t other = m->links.across[3 * (size_t)triangles[i / 3] + i % 3];
        if (other >= EDGE_CROWDED || reached[other / 3] || !measured_is_flat_shaded(m, other / 3) ||
            !measured_normals_match(m, m->part->indices[other], m->part->indices[3 * (size_t)seed]))
            continue;
        reached[other / 3] = true;
        triangles[(*count)++] = other / 3;
    }
}

/* The normal may be off the mean of the triangles by twice their spread. */
static double degrees_off_polygon(const measured_mesh *m, const uint32_t *triangles, size_t count) {
    dvec3 sum = {0, 0, 0};
    double spread = 0;
    for (size_t i = 0; i < count; i++)
        sum = dvec3_add_scaled(sum, measured_face_normal(m, triangles[i]), (double)m->faces[triangles[i]].area);
    for (size_t i = 0; i < count; i++)
        spread = fmax(spread, dvec3_angle(sum, measured_face_normal(m, triangles[i])));
    const double degrees = dvec3_angle(sum, measured_normal(m, m->part->indices[3 * (size_t)triangles[0]]));
    return fmax(degrees - fmin(2 * spread, MOST_WARP_DEGREES), 0);
}

void warped_polygons_measure(const measured_mesh *m) {
    const model_mesh *part = m->part;
    bool *reached = NEW(bool, part->triangle_count);
    uint32_t *triangles = NEW(uint32_t, part->triangle_count);
    for (size_t i = 0; i < part->vertex_count; i++)
        m->off_polygon[i] = 180;
    for (uint32_t seed = 0; part->normals && seed < part->triangle_count; seed++) {
        if (reached[seed] || !measured_is_flat_shaded(m, seed))
            continue;
        size_t count;
        gather_polygon(m, seed, reached, triangles, &count);
        if (count < 2 || count > MOST_WARPED_TRIANGLES)
            continue;
        const float degrees = (float)degrees_off_polygon(m, triangles, count);
        for (size_t i = 0; i < 3 * count; i++) {
            float *off = &m->off_polygon[part->indices[3 * (size_t)triangles[i / 3] + i % 3]];
            *off = fminf(*off, degrees);
        }
    }
    free(triangles);
    free(reached);
}
