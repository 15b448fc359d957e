#include "geometry/consistency/skirts.h"

#include <stdlib.h>

#include "base/thresholds/consistency.h"

/* Whether the edge from the corner `top` to the corner `bottom` hangs against the normal of both, to a border. */
static bool hangs(const measured_mesh *m, const bool *on_border, size_t top, size_t bottom) {
    const dvec3 normal = measured_normal(m, m->part->indices[top]);
    const dvec3 up = dvec3_sub(measured_position(m, top), measured_position(m, bottom));
    const double drop = dvec3_dot(up, normal), flare = dvec3_length(dvec3_reject(up, normal));
    return on_border[topology_point(&m->links, bottom)] && drop > flare / 4 && drop < LONGEST_SKIRT * m->links.extent &&
           flare < WIDEST_SKIRT * m->links.extent &&
           dvec3_angle(normal, measured_normal(m, m->part->indices[bottom])) < WEIGHTING_MATCH_DEGREES;
}

static bool is_skirt(const measured_mesh *m, const bool *on_border, size_t triangle) {
    bool found = false;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        found |= hangs(m, on_border, corner, corner_next(corner)) || hangs(m, on_border, corner_next(corner), corner);
    return found;
}

void skirts_find(const measured_mesh *m) {
    const size_t count = m->part->triangle_count;
    bool *on_border = topology_find_borders(&m->links), *is_hanging = NEW(bool, count);
    double area = 0;
    for (size_t t = 0; m->part->normals && t < count; t++) {
        is_hanging[t] = is_skirt(m, on_border, t);
        area += is_hanging[t] ? (double)m->faces[t].area : 0;
    }
    /* A low fence with upward normals hangs from nothing. */
    for (size_t t = 0; 2 * area < m->area && t < count; t++) {
        if (is_hanging[t]) {
            m->faces[t].skirt = true;
            m->faces[t].reliable = false;
            m->faces[t].facing = FACING_UNKNOWN;
        }
    }
    free(is_hanging);
    free(on_border);
}
