#include "audit/fan.h"

void fan_gather(const inspection *job, size_t vertex, bool smooth, fan *round) {
    const topology *links = &job->links;
    uint32_t point = links->point_of[vertex], begin = links->first[point], end = links->first[point + 1];
    bool has_sound = false;
    round->count = 0;
    round->open = false;
    for (uint32_t i = begin; i < end && end - begin <= FAN_MOST_FACES; i++) {
        uint32_t corner = links->corners[i];
        const inspected_face *face = &job->faces[corner / 3];
        round->open |= links->across[corner] == EDGE_BORDER || links->across[corner_previous(corner)] == EDGE_BORDER;
        if (!(face->area > 0) || (smooth && !inspection_normals_match(job, vertex, job->part->indices[corner])))
            continue;
        round->corners[round->count++] = corner;
        has_sound |= face->sound;
    }
    round->count = has_sound ? round->count : 0;
}

double fan_corner_angle(const inspection *job, size_t corner) {
    dvec3 at = inspection_position(job, corner);
    double along = dvec3_dot(dvec3_sub(inspection_position(job, corner_next(corner)), at),
                             dvec3_sub(inspection_position(job, corner_previous(corner)), at));
    return atan2(2 * (double)job->faces[corner / 3].area, along);
}

dvec3 fan_axis(const inspection *job, const fan *round) {
    dvec3 sum = {0, 0, 0};
    for (size_t i = 0; i < round->count; i++)
        sum = dvec3_add_scaled(sum, inspection_face(job, round->corners[i] / 3),
                               fan_corner_angle(job, round->corners[i]));
    return dvec3_normalize(sum);
}

double fan_radius(const inspection *job, const fan *round, dvec3 axis) {
    double cosine = 1;
    for (size_t i = 0; i < round->count; i++)
        cosine = fmin(cosine, dvec3_dot(axis, inspection_face(job, round->corners[i] / 3)));
    return dvec3_is_finite(axis) ? DEGREES_PER_RADIAN * acos(fmax(cosine, -1)) : 180;
}

/* On the arc from `a` to `b`; `a` when that is not between them. */
static dvec3 nearest_on_arc(dvec3 a, dvec3 b, dvec3 normal) {
    double cosine = dvec3_dot(a, b), on_a = dvec3_dot(normal, a), on_b = dvec3_dot(normal, b);
    double weight_a = on_a - cosine * on_b, weight_b = on_b - cosine * on_a;
    if (!(weight_a > 0 && weight_b > 0 && fabs(cosine) < 1 - 1e-6))
        return a;
    return dvec3_normalize(dvec3_add_scaled(dvec3_scale(a, weight_a), b, weight_b));
}

dvec3 fan_nearest(const inspection *job, const fan *round, dvec3 normal) {
    dvec3 faces[FAN_MOST_FACES], nearest = dvec3_scale(normal, -1);
    for (size_t i = 0; i < round->count; i++) {
        faces[i] = inspection_face(job, round->corners[i] / 3);
        for (size_t j = 0; j <= i; j++) {
            dvec3 candidate = nearest_on_arc(faces[i], faces[j], normal);
            nearest = dvec3_dot(candidate, normal) > dvec3_dot(nearest, normal) ? candidate : nearest;
        }
    }
    /* A face beyond the nearest arc shows that the arc runs through the cone, and not along its side. */
    dvec3 beyond = dvec3_normalize(dvec3_reject(normal, nearest));
    for (size_t i = 0; dvec3_dot(nearest, normal) > 0 && i < round->count; i++)
        if (dvec3_dot(faces[i], beyond) > 0.01)
            return normal;
    return nearest;
}
