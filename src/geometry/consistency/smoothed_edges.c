#include "geometry/consistency/smoothed_edges.h"

#include "base/thresholds/assets.h"
#include "geometry/consistency/connected_pieces.h"

static bool is_sharp_and_smoothed(const measured_mesh *m, size_t edge) {
    const uint32_t other = m->links.across[edge], *indices = m->part->indices;
    if (!pieces_are_joined(m, edge) || !topology_agrees(&m->links, edge) || !m->faces[other / 3].reliable)
        return false;
    const double cosine = dvec3_dot(measured_face_normal(m, edge / 3), measured_face_normal(m, other / 3));
    return cosine < cos(SHARP_EDGE_DEGREES / DEGREES_PER_RADIAN) &&
           measured_normals_match(m, indices[edge], indices[corner_next(other)]) &&
           measured_normals_match(m, indices[corner_next(edge)], indices[other]);
}

double smoothed_edge_degrees(const measured_mesh *m, size_t triangle) {
    bool is_beside = false;
    for (size_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
        is_beside |= is_sharp_and_smoothed(m, edge);
    if (!is_beside || !measured_face_is_judged(&m->faces[triangle]))
        return 0;
    double worst = 0;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        worst =
            fmax(worst, dvec3_angle(measured_normal(m, m->part->indices[corner]), measured_face_normal(m, triangle)));
    return worst > SMOOTHED_CORNER_DEGREES ? worst : 0;
}
