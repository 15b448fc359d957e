/* Any weighting of the faces round a vertex gives a normal inside the cone of their normals, so the deviation starts as
 * the angle from the stored normal to that cone. Two allowances are then made. An exact normal leaves the cone where
 * the surface turns faster than the mesh shows; that is allowed as far as the neighbouring normals lean the other way.
 * A flat-shaded polygon that is not plane is allowed twice the spread of its triangles. */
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
    double of_faces;   /* the greatest radius of the next fans, which tells how coarse the mesh is here */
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
        near.of_faces = fmax(near.of_faces, fan_radius(m, &next, fan_axis(m, &next)));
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
    double allowed = fmin(0.6 * near.of_normals, near.of_faces);
    if (round.open)
        allowed = fmax(allowed, m->alone ? fmin(near.of_normals, BORDER_ALLOWANCE_DEGREES) : BORDER_ALLOWANCE_DEGREES);
    return (normal_deviation){(float)(degrees - allowed), DEVIATION_CURVED, round.open};
}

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

/* A polygon that is not plane has one normal, taken from any three of its corners or from all. */
static bool fits_polygon(const measured_mesh *m, const uint32_t *triangles, size_t count) {
    if (count > MOST_WARPED_TRIANGLES)
        return false;
    dvec3 sum = {0, 0, 0};
    double spread = 0;
    for (size_t i = 0; i < count; i++)
        sum = dvec3_add_scaled(sum, measured_face_normal(m, triangles[i]), (double)m->faces[triangles[i]].area);
    for (size_t i = 0; i < count; i++)
        spread = fmax(spread, dvec3_angle(sum, measured_face_normal(m, triangles[i])));
    double degrees = dvec3_angle(sum, measured_normal(m, m->part->indices[3 * (size_t)triangles[0]]));
    return degrees < fmin(2 * spread, 45) + DEVIATION_LEAST_DEGREES;
}

static void accept_polygons(const measured_mesh *m, normal_deviation *deviations) {
    size_t triangle_count = m->part->triangle_count, count;
    bool *reached = NEW(bool, triangle_count);
    uint32_t *triangles = NEW(uint32_t, triangle_count);
    for (size_t corner = 0; corner < 3 * triangle_count; corner++) {
        if (deviations[m->part->indices[corner]].setting != DEVIATION_FACET || reached[corner / 3])
            continue;
        gather_polygon(m, (uint32_t)(corner / 3), reached, triangles, &count);
        for (size_t i = fits_polygon(m, triangles, count) ? 0 : 3 * count; i < 3 * count; i++) {
            normal_deviation *at = &deviations[m->part->indices[3 * (size_t)triangles[i / 3] + i % 3]];
            if (at->setting == DEVIATION_FACET)
                *at = (normal_deviation){.setting = DEVIATION_POLYGON};
        }
    }
    free(triangles);
    free(reached);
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
    accept_polygons(m, deviations);
    return deviations;
}
