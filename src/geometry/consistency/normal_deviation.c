/* Any weighting of the faces round a vertex gives a normal inside the cone of their normals, so the deviation starts as
 * the angle from the stored normal to that cone. Two allowances are then made. An exact normal leaves the cone where
 * the surface turns faster than the mesh shows; that is allowed as far as the neighbouring normals lean the other way.
 * A flat-shaded polygon that is not plane is allowed its warp. */
#include "geometry/consistency/normal_deviation.h"

#include <stdlib.h>

#include "base/thresholds/consistency.h"
#include "geometry/consistency/fan_cone.h"
#include "geometry/consistency/opposed_normals.h"

/* Most normals are close to the plain sum of their faces', which is quick to see. */
static bool is_plainly_right(const measured_mesh *m, const fan *round, dvec3 normal) {
    dvec3 sum = {0, 0, 0};
    bool matches_a_face = false;
    for (size_t i = 0; i < round->count; i++) {
        dvec3 face = measured_face_normal(m, round->corners[i] / 3);
        sum = dvec3_add(sum, face);
        matches_a_face |= dvec3_dot(face, normal) > cos(DEVIATION_LEAST_DEGREES / DEGREES_PER_RADIAN);
    }
    return matches_a_face ||
           dvec3_dot(sum, normal) > cos(DEVIATION_LEAST_DEGREES / DEGREES_PER_RADIAN) * dvec3_length(sum);
}

typedef struct {
    double of_normals; /* degrees by which the next normals lie back towards the faces */
    double of_faces;   /* the greatest width of the next fans, which is how far the faces are seen to turn here */
    bool flat;
} neighbourhood;

static neighbourhood measure_neighbours(const measured_mesh *m, size_t vertex, const fan *smooth, dvec3 nearest) {
    dvec3 normal = measured_normal(m, vertex), back = dvec3_normalize(dvec3_reject(nearest, normal));
    neighbourhood near = {.flat = true};
    fan next;
    for (size_t i = 0; i < 2 * smooth->count; i++) {
        size_t corner = smooth->corners[i / 2];
        uint32_t other = m->part->indices[i % 2 ? corner_next(corner) : corner_previous(corner)];
        dvec3 beside = measured_normal(m, other);
        near.flat &= measured_normals_match(m, vertex, other);
        near.of_normals = fmax(near.of_normals,
                               DEGREES_PER_RADIAN * atan2(dvec3_dot(beside, back), fmax(dvec3_dot(beside, normal), 0)));
        if (i % 2 == 0)
            continue;
        fan_gather(m, other, false, &next);
        near.of_faces = fmax(near.of_faces, 2 * fan_radius(m, &next, fan_axis(m, &next)));
    }
    return near;
}

/* An exact normal leaves its faces' cone where the surface turns faster than the mesh shows, at an inflection or a
 * border. Then the normals next to it lie the other way. */
static normal_deviation measure_vertex(const measured_mesh *m, size_t vertex) {
    dvec3 normal = measured_normal(m, vertex);
    fan round;
    fan_gather(m, vertex, false, &round);
    if (!round.count || !dvec3_is_finite(normal))
        return (normal_deviation){.excess = NAN};
    if (is_plainly_right(m, &round, normal))
        return (normal_deviation){0};
    dvec3 nearest = fan_nearest(m, &round, normal);
    double degrees = dvec3_angle(normal, nearest);
    if (degrees < DEVIATION_LEAST_DEGREES)
        return (normal_deviation){0};
    fan smooth;
    fan_gather(m, vertex, true, &smooth);
    if (!smooth.count)
        return (normal_deviation){.excess = NAN};
    neighbourhood near = measure_neighbours(m, vertex, &smooth, nearest);
    if (near.flat)
        return (normal_deviation){
            (float)degrees, !round.open && smooth.count == round.count ? DEVIATION_STALE : DEVIATION_FACET, false};
    double allowed = fmin(INFLECTION_SHARE * near.of_normals, near.of_faces);
    if (round.open)
        allowed = fmax(allowed, m->alone ? fmin(near.of_normals, BORDER_ALLOWANCE_DEGREES) : BORDER_ALLOWANCE_DEGREES);
    return (normal_deviation){(float)(degrees - allowed), DEVIATION_CURVED, round.open};
}

normal_deviation *normal_deviation_measure(const measured_mesh *m) {
    const model_mesh *part = m->part;
    normal_deviation *deviations = NEW(normal_deviation, part->vertex_count);
    bool *skipped = NEW(bool, part->vertex_count);
    /* What is reported as inverted is not reported again. */
    const bool skips_opposed = opposed_normals_find(m);
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++)
        skipped[part->indices[corner]] |=
            m->faces[corner / 3].bent || (skips_opposed && face_is_opposed(&m->faces[corner / 3]));
    for (size_t i = 0; i < part->vertex_count; i++)
        deviations[i] = m->drawn[i] && !skipped[i] ? measure_vertex(m, i) : (normal_deviation){.excess = NAN};
    free(skipped);
    for (size_t i = 0; i < part->vertex_count; i++)
        if (deviations[i].setting == DEVIATION_FACET && (double)m->off_polygon[i] < DEVIATION_LEAST_DEGREES)
            deviations[i] = (normal_deviation){0};
    return deviations;
}
