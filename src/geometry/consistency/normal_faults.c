/* Six tests, from the plainest fault to the subtlest: normals that oppose their faces (opposed_normals.c), one linear
 * map that reached only the positions (lost_transform.c), single normals outside the cone of their faces
 * (normal_deviation.c), patches that lean one way inside those cones (leaning_normals.c), bumps that the normals leave
 * out (missed_bumps.c), and normals that break with the rest of the mesh (outlying_normals.c). This file runs them, and
 * weighs what the third and fourth find by how much of the mesh it covers. */
#include "geometry/consistency/normal_faults.h"

#include <stdlib.h>

#include "base/thresholds/consistency.h"
#include "geometry/consistency/fan_cone.h"
#include "geometry/consistency/leaning_normals.h"
#include "geometry/consistency/missed_bumps.h"
#include "geometry/consistency/noisy_normals.h"
#include "geometry/consistency/normal_deviation.h"
#include "geometry/consistency/outlying_normals.h"
#include "geometry/consistency/stored_resolution.h"

static bool is_drifting(const normal_deviation *at) { return (double)at->excess > DEVIATION_LEAST_DEGREES; }

static bool is_stale(const normal_deviation *at) { return at->setting == DEVIATION_STALE && is_drifting(at); }

static bool is_stray(const normal_deviation *at) {
    return (double)at->excess > (at->setting == DEVIATION_CURVED ? STRAY_CURVED_DEGREES : STRAY_FLAT_DEGREES);
}

static bool is_far_out(const measured_mesh *m, const normal_deviation *deviations, size_t triangle) {
    int count = 0;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const normal_deviation *at = &deviations[m->part->indices[corner]];
        count += at->setting != DEVIATION_FACET &&
                 (double)at->excess > (at->on_border ? BORDER_PATCH_DEGREES : PATCH_DEGREES);
    }
    return count >= 2;
}

static bool has_wrong_facets(const measured_mesh *m, const normal_deviation *deviations) {
    double area = 0;
    for (size_t t = 0; t < m->part->triangle_count; t++) {
        bool is_wrong = false;
        for (size_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            const normal_deviation *at = &deviations[m->part->indices[corner]];
            is_wrong |= at->setting == DEVIATION_FACET && is_drifting(at);
        }
        area += is_wrong ? (double)m->faces[t].area : 0;
    }
    return area > LEAST_FACET_AREA * m->area;
}

static deviation_kind weigh_deviations(const measured_mesh *m, const normal_deviation *deviations) {
    double judged = 0, drifting = 0, severe = 0, stale = 0, stray_area = 0, stale_area = 0;
    for (const normal_deviation *at = deviations; at < deviations + m->part->vertex_count; at++) {
        judged += !isnan(at->excess);
        drifting += is_drifting(at);
        severe += (double)at->excess > SEVERE_DEGREES;
        stale += is_stale(at);
    }
    if (drifting == 0)
        return DEVIATE_NOT;
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const normal_deviation *at = &deviations[m->part->indices[corner]];
        const double share = (double)m->faces[corner / 3].area / (3 * m->area);
        stray_area += is_stray(at) ? share : 0;
        stale_area += is_stale(at) ? share : 0;
    }
    if (stale >= FEWEST_STALE && stale_area > LEAST_STALE_AREA)
        return DEVIATE_STALE;
    if (severe >= SEVERE_SHARE * judged || has_wrong_facets(m, deviations))
        return DEVIATE_SEVERELY;
    if (drifting >= DRIFTING_SHARE * judged)
        return DEVIATE_SLIGHTLY;
    return stray_area > LEAST_STRAY_AREA ? DEVIATE_AT_STRAYS : DEVIATE_NOT;
}

/* Returns whether patches cover enough of the mesh, and if so marks the normals that lean. */
static bool find_patches(const measured_mesh *m, const normal_deviation *deviations, const recipe_fit *fits,
                         normal_faults *found) {
    bool *leans = leaning_normals_find(m, fits);
    mesh_portion patches = {0};
    for (size_t t = 0; t < m->part->triangle_count; t++) {
        /* What is reported as opposed is not reported again. */
        if (found->opposed && face_is_opposed(&m->faces[t]))
            leans[t] = false;
        else if (leans[t] || is_far_out(m, deviations, t))
            portion_add(&patches, &m->faces[t]);
    }
    const bool has_patches = portion_is_notable(m, patches);
    for (size_t corner = 0; has_patches && corner < 3 * m->part->triangle_count; corner++)
        found->deviates[m->part->indices[corner]] |= leans[corner / 3];
    free(leans);
    return has_patches;
}

static double degrees_off_faces(const measured_mesh *m, size_t vertex) {
    fan round;
    fan_gather(m, vertex, true, &round);
    return dvec3_angle(measured_normal(m, vertex), fan_axis(m, &round));
}

static void mark_transformed(const measured_mesh *m, normal_faults *found) {
    found->deviation = DEVIATE_TRANSFORMED;
    for (size_t i = 0; i < m->part->vertex_count; i++) {
        const dvec3 stored = measured_normal(m, i);
        const double degrees = dvec3_angle(stored, dmat3_apply(found->transform.map, stored));
        found->deviates[i] = m->drawn[i] && degrees > LEAST_TRANSFORM_DEGREES;
        if (found->deviates[i])
            found->degrees = fmax(found->degrees, degrees);
    }
}

static void mark_deviations(const measured_mesh *m, const recipe_fit *fits, normal_faults *found) {
    const size_t vertex_count = m->part->vertex_count;
    normal_deviation *deviations = normal_deviation_measure(m);
    found->deviation = weigh_deviations(m, deviations);
    if (find_patches(m, deviations, fits, found) && found->deviation < DEVIATE_SEVERELY)
        found->deviation = DEVIATE_IN_PATCHES;
    if (found->deviation < DEVIATE_SEVERELY && missed_bumps_find(m, fits, found->deviates))
        found->deviation = DEVIATE_TOO_SMOOTH;
    if (!normal_faults_are_error(found) && outlying_normals_find(m, fits, found->deviates))
        found->deviation = DEVIATE_FROM_THE_REST;
    if (!normal_faults_are_error(found)) {
        found->resolution = stored_resolution(m, fits);
        found->noise = noisy_normals_degrees(m, fits);
    }

    for (size_t i = 0; found->deviation && i < vertex_count; i++) {
        found->deviates[i] |=
            found->deviation == DEVIATE_AT_STRAYS ? is_stray(&deviations[i]) : is_drifting(&deviations[i]);
        if (found->deviates[i])
            found->degrees = fmax(found->degrees, fmax(degrees_off_faces(m, i), (double)deviations[i].excess));
    }
    free(deviations);
}

normal_faults normal_faults_find(const measured_mesh *m) {
    normal_faults found = {
        .opposed = opposed_normals_find(m), .deviates = NEW(bool, m->part->vertex_count), .resolution = NAN};
    if (found.opposed == OPPOSED_THROUGHOUT)
        return found;
    recipe_fit *fits = normal_recipes_fit(m);
    if (lost_transform_find(m, fits, &found.transform)) {
        found.opposed = OPPOSED_NOWHERE; /* the transform accounts for those */
        mark_transformed(m, &found);
    } else {
        mark_deviations(m, fits, &found);
    }
    free(fits);
    for (size_t i = 0; i < m->part->vertex_count; i++)
        found.count += found.deviates[i];
    return found;
}

void normal_faults_free(normal_faults *found) {
    free(found->deviates);
    *found = (normal_faults){0};
}

const char *normal_faults_describe(const normal_faults *found, const char *normals, arena *pool) {
    switch (found->deviation) {
    case DEVIATE_TRANSFORMED:
        return arena_format(
            pool, "The positions were %s without the normals: that puts %s off, by %.1f° on average and up to %.1f°.",
            lost_transform_describe(found->transform.map, pool), normals, found->transform.mean, found->degrees);
    case DEVIATE_STALE:
        return arena_format(pool,
                            "The surface bends while its normals stay the same: that puts %s off, by up to %.0f°.",
                            normals, found->degrees);
    case DEVIATE_TOO_SMOOTH:
        return arena_format(pool, "The surface has bumps that its normals leave out: that puts %s off, by up to %.0f°.",
                            normals, found->degrees);
    case DEVIATE_IN_PATCHES:
        return arena_format(pool, "Whole patches lean away from their faces: that puts %s off, by up to %.0f°.",
                            normals, found->degrees);
    case DEVIATE_FROM_THE_REST:
        return arena_format(pool, "The other normals fit their faces closely: that puts %s off, by up to %.0f°.",
                            normals, found->degrees);
    default:
        return arena_format(pool, "The faces round them cannot account for %s, off by up to %.0f°.", normals,
                            found->degrees);
    }
}
