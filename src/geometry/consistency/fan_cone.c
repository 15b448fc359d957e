#include "geometry/consistency/fan_cone.h"

#include "geometry/mesh/face_normals.h"
#include "geometry/mesh/normal_cone.h"

void fan_gather(const measured_mesh *m, size_t vertex, bool smooth, fan *round) {
    const topology *links = &m->links;
    uint32_t point = links->point_of[vertex], begin = links->fans.first[point], end = links->fans.first[point + 1];
    bool has_reliable = false;
    round->count = 0;
    round->open = false;
    for (uint32_t i = begin; i < end && end - begin <= FAN_MOST_FACES; i++) {
        uint32_t corner = links->fans.corners[i];
        const measured_face *face = &m->faces[corner / 3];
        round->open |= links->across[corner] == EDGE_BORDER || links->across[corner_previous(corner)] == EDGE_BORDER;
        if (!(face->area > 0) || (smooth && !measured_normals_match(m, vertex, m->part->indices[corner])))
            continue;
        round->corners[round->count++] = corner;
        has_reliable |= face->reliable;
    }
    round->count = has_reliable ? round->count : 0;
}

double fan_corner_angle(const measured_mesh *m, size_t corner) {
    face_edges face = face_edges_between(measured_position(m, corner), measured_position(m, corner_next(corner)),
                                         measured_position(m, corner_previous(corner)));
    return face_corner_angle(face, 2 * (double)m->faces[corner / 3].area);
}

dvec3 fan_axis(const measured_mesh *m, const fan *round) {
    dvec3 sum = {0, 0, 0};
    for (size_t i = 0; i < round->count; i++)
        sum = dvec3_add_scaled(sum, measured_face_normal(m, round->corners[i] / 3),
                               fan_corner_angle(m, round->corners[i]));
    return dvec3_normalize(sum);
}

double fan_radius(const measured_mesh *m, const fan *round, dvec3 axis) {
    double cosine = 1;
    for (size_t i = 0; i < round->count; i++)
        cosine = fmin(cosine, dvec3_dot(axis, measured_face_normal(m, round->corners[i] / 3)));
    return dvec3_is_finite(axis) ? DEGREES_PER_RADIAN * acos(fmax(cosine, -1)) : 180;
}

dvec3 fan_nearest(const measured_mesh *m, const fan *round, dvec3 normal) {
    dvec3 faces[FAN_MOST_FACES];
    for (size_t i = 0; i < round->count; i++)
        faces[i] = measured_face_normal(m, round->corners[i] / 3);
    return normal_cone_nearest(faces, round->count, normal);
}
