#include "draw/roles/facing.h"

bool facing_surrounds_eye(const roles *found, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    dvec3 low = {INFINITY, INFINITY, INFINITY}, high = dvec3_scale(low, -1);
    for (size_t i = 0; i < 3 * s->count; i++) {
        const dvec3 corner = dmat3_apply(from_clip, s->corners[i / 3][i % 3]);
        low = dvec3_min(low, corner);
        high = dvec3_max(high, corner);
    }
    return s->perspective && low.x < 0 && low.y < 0 && low.z < 0 && high.x > 0 && high.y > 0 && high.z > 0;
}

double facing_of_vectors(const roles *found, const dvec3 *values, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    double votes = 0;
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 face = sampling_face(s, i, from_clip);
        const dvec3 away = dmat3_apply(from_clip, s->perspective ? s->corners[i][0] : (dvec3){0, 0, 1});
        votes += dvec3_dot(face, away) * dvec3_dot(face, values[i]) < 0 ? 1 : -1;
    }
    return votes / (double)s->count;
}
