/* A bake holds the turn from the normal that it was made for to the true one. If the mesh now has another normal, the
 * map therefore holds the difference between the two, on top of its detail. Two guesses at the normals of the bake are
 * tried, flat ones and wholly smooth ones: the map is regressed on the difference, and a slope near 1 bears a guess
 * out.
 *
 * For example, a pipe that is baked onto a flat-shaded prism gives a map that bends each side by 30° either way. Smooth
 * normals bend the sides by as much, so together they turn by 60°, and the light jumps at every edge. */
#include "geometry/green/bake_fit.h"

#include <stdlib.h>

#include "base/thresholds/assets.h"
#include "geometry/green/bake_evidence.h"
#include "geometry/mesh/face_normals.h"
#include "geometry/mesh/weld.h"

typedef struct {
    const model_mesh *part;
    dvec3 *smooth; /* by point; NULL for a large mesh */
    uint32_t *point_of;
    bake_sums to_faces, to_smooth;
} regression;

static void add_point(void *context, const baked_point *point) {
    regression *job = context;
    bake_sums_add(&job->to_faces, point, point->face);
    if (!job->smooth)
        return;
    dvec3 smooth = {0, 0, 0};
    for (size_t c = 0; c < 3; c++) {
        const dvec3 at_corner = job->smooth[job->point_of[job->part->indices[3 * point->triangle + c]]];
        smooth = dvec3_add_scaled(smooth, dvec3_normalize(at_corner), point->weights[c]);
    }
    bake_sums_add(&job->to_smooth, point, dvec3_normalize(smooth));
}

/* The error in degrees if the map turns away from the direction, and by as much as that leaves the normal; else 0. */
static double misfit_degrees(const bake_sums *sums, map_convention convention) {
    const double green = convention == MAP_UNDECIDED ? 0 : convention == MAP_OPENGL ? 1 : -1;
    const double away = -(sums->together[0] + green * sums->together[1]);
    const double of_direction = sums->of_direction[0] + fabs(green) * sums->of_direction[1];
    const double of_map = sums->of_map[0] + fabs(green) * sums->of_map[1];
    const double bend = sqrt((sums->of_direction[0] + sums->of_direction[1]) / (double)sums->count);
    const double degrees = DEGREES_PER_RADIAN * asin(fmin(bend, 1));
    const bool is_sampled = bake_sums_correlation(sums, 0) != 0 || green * bake_sums_correlation(sums, 1) != 0;
    const bool is_borne_out =
        away > MISFIT_SLOPE * of_direction && away > MISFIT_CORRELATION * sqrt(of_direction * of_map);
    return is_sampled && is_borne_out && degrees > LEAST_BAKED_BEND_DEGREES ? degrees : 0;
}

bake_fit bake_fit_of(const map_texels *map, const model_mesh *part, map_convention convention) {
    regression job = {.part = part};
    if (part->triangle_count < BAKE_LARGE_MESH) {
        const indexed_triangles triangles = {
            part->indices, part->triangle_count, part->vertex_count, {(const float *)part->positions, 3}};
        const weld_request request = {triangles.positions, part->vertex_count, .tolerance = WELD_STORED};
        job.point_of = weld_vertices(&request, NULL);
        job.smooth = face_normal_sums(&triangles, DMAT3_IDENTITY, job.point_of, WEIGHTING_ANGLE);
    }
    baked_points_visit_by_area(map, part, add_point, &job);
    free(job.point_of);
    free(job.smooth);
    if (bake_flattens(&job.to_faces))
        return (bake_fit){.relation = BAKE_FITS};
    const double if_flatter = misfit_degrees(&job.to_faces, convention);
    const double if_smoother = misfit_degrees(&job.to_smooth, convention);
    if (if_flatter == 0 && if_smoother == 0)
        return (bake_fit){.relation = BAKE_UNRELATED};
    return (bake_fit){if_flatter > if_smoother ? BAKE_FOR_FLATTER : BAKE_FOR_SMOOTHER, fmax(if_flatter, if_smoother)};
}
