#include "audit/misfit.h"

#include <stdlib.h>

#include "audit/fan.h"

/* One side of a smooth-shaded cube, cut out by its material, has normals 55 degrees off its only face. */
#define BORDER_ALLOWANCE_DEGREES 55.0

/* Most normals are close to the plain sum of their faces', which is quick to see. */
static bool is_plainly_right(const inspection *job, const fan *round, dvec3 normal) {
    dvec3 sum = {0, 0, 0};
    bool matches_a_face = false;
    for (size_t i = 0; i < round->count; i++) {
        dvec3 face = inspection_face(job, round->corners[i] / 3);
        sum = dvec3_add(sum, face);
        matches_a_face |= dvec3_dot(face, normal) > cos(MISFIT_LEAST_DEGREES / DEGREES_PER_RADIAN);
    }
    return matches_a_face ||
           dvec3_dot(sum, normal) > cos(MISFIT_LEAST_DEGREES / DEGREES_PER_RADIAN) * dvec3_length(sum);
}

typedef struct {
    double of_normals; /* degrees by which the next normals lie back towards the faces */
    double of_faces;   /* the greatest radius of the next fans, which tells how coarse the mesh is here */
    bool flat;
} surroundings;

static surroundings look_around(const inspection *job, size_t vertex, const fan *smooth, dvec3 nearest) {
    dvec3 normal = inspection_normal(job, vertex), back = dvec3_normalize(dvec3_reject(nearest, normal));
    surroundings near = {.flat = true};
    fan next;
    for (size_t i = 0; i < 2 * smooth->count; i++) {
        size_t corner = smooth->corners[i / 2];
        uint32_t other = job->part->indices[i % 2 ? corner_next(corner) : corner_previous(corner)];
        dvec3 beside = inspection_normal(job, other);
        near.flat &= inspection_normals_match(job, vertex, other);
        near.of_normals = fmax(near.of_normals,
                               DEGREES_PER_RADIAN * atan2(dvec3_dot(beside, back), fmax(dvec3_dot(beside, normal), 0)));
        if (i % 2 == 0)
            continue;
        fan_gather(job, other, false, &next);
        near.of_faces = fmax(near.of_faces, fan_radius(job, &next, fan_axis(job, &next)));
    }
    return near;
}

/* An exact normal leaves its faces' cone where the surface turns faster than the mesh shows, at an inflection or a
 * border. Then the normals next to it lie the other way. */
static misfit measure_vertex(const inspection *job, size_t vertex) {
    dvec3 normal = inspection_normal(job, vertex);
    fan round;
    fan_gather(job, vertex, false, &round);
    if (!round.count || !dvec3_is_finite(normal))
        return (misfit){.excess = NAN};
    if (is_plainly_right(job, &round, normal))
        return (misfit){0};
    dvec3 nearest = fan_nearest(job, &round, normal);
    double degrees = dvec3_angle(normal, nearest);
    if (degrees < MISFIT_LEAST_DEGREES)
        return (misfit){0};
    fan smooth;
    fan_gather(job, vertex, true, &smooth);
    if (!smooth.count)
        return (misfit){.excess = NAN};
    surroundings near = look_around(job, vertex, &smooth, nearest);
    if (near.flat)
        return (misfit){(float)degrees, !round.open && smooth.count == round.count ? MISFIT_STALE : MISFIT_FACET};
    double allowed = fmin(0.6 * near.of_normals, near.of_faces);
    if (round.open)
        allowed =
            fmax(allowed, job->alone ? fmin(near.of_normals, BORDER_ALLOWANCE_DEGREES) : BORDER_ALLOWANCE_DEGREES);
    return (misfit){(float)(degrees - allowed), MISFIT_CURVED};
}

/* The triangles that hang together with one normal throughout. */
static void gather_polygon(const inspection *job, uint32_t seed, bool *reached, uint32_t *triangles, size_t *count) {
    reached[seed] = true;
    triangles[0] = seed;
    *count = 1;
    for (size_t i = 0; i < 3 * *count; i++) {
        uint32_t other = job->links.across[3 * (size_t)triangles[i / 3] + i % 3];
        if (other >= EDGE_CROWDED || reached[other / 3] || !inspection_is_flat_shaded(job, other / 3) ||
            !inspection_normals_match(job, job->part->indices[other], job->part->indices[3 * (size_t)seed]))
            continue;
        reached[other / 3] = true;
        triangles[(*count)++] = other / 3;
    }
}

/* A polygon that is not plane has one normal, taken from any three of its corners or from all. */
static bool fits_polygon(const inspection *job, const uint32_t *triangles, size_t count) {
    dvec3 sum = {0, 0, 0};
    double spread = 0;
    for (size_t i = 0; i < count; i++)
        sum = dvec3_add_scaled(sum, inspection_face(job, triangles[i]), (double)job->faces[triangles[i]].area);
    for (size_t i = 0; i < count; i++)
        spread = fmax(spread, dvec3_angle(sum, inspection_face(job, triangles[i])));
    double degrees = dvec3_angle(sum, inspection_normal(job, job->part->indices[3 * (size_t)triangles[0]]));
    return degrees < fmin(2 * spread, 45) + MISFIT_LEAST_DEGREES;
}

static void excuse_polygons(const inspection *job, misfit *misfits) {
    size_t triangle_count = job->part->triangle_count, count;
    bool *reached = NEW(bool, triangle_count);
    uint32_t *triangles = NEW(uint32_t, triangle_count);
    for (size_t corner = 0; corner < 3 * triangle_count; corner++) {
        if (misfits[job->part->indices[corner]].setting != MISFIT_FACET || reached[corner / 3])
            continue;
        gather_polygon(job, (uint32_t)(corner / 3), reached, triangles, &count);
        for (size_t i = fits_polygon(job, triangles, count) ? 0 : 3 * count; i < 3 * count; i++) {
            misfit *at = &misfits[job->part->indices[3 * (size_t)triangles[i / 3] + i % 3]];
            at->excess = at->setting == MISFIT_FACET ? 0 : at->excess;
        }
    }
    free(triangles);
    free(reached);
}

misfit *misfit_measure(const inspection *job) {
    const model_mesh *part = job->part;
    misfit *misfits = NEW(misfit, part->vertex_count);
    bool *excused = NEW(bool, part->vertex_count);
    /* What is reported as inverted is not reported again. */
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++)
        excused[part->indices[corner]] |=
            job->faces[corner / 3].bent || job->marks->triangles[corner / 3] >> FINDING_NORMALS_INVERTED & 1;
    for (size_t i = 0; i < part->vertex_count; i++)
        misfits[i] = job->drawn[i] && !excused[i] ? measure_vertex(job, i) : (misfit){.excess = NAN};
    free(excused);
    excuse_polygons(job, misfits);
    return misfits;
}
