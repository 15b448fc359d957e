/* A sample of the stored normals is paired with the mean normals of their faces. If the pairs differ by more than
 * another weighting or a coarse mesh would explain, a 3 x 3 matrix is fitted that takes the one to the other. It is
 * reported if it removes most of the error. For example, positions scaled by 2 along x, with the normals left as they
 * were, give a matrix in proportion to diag(1/2, 1, 1). */
#include "geometry/consistency/lost_transform.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "base/thresholds/consistency.h"
#include "geometry/consistency/fan_cone.h"

enum { FEWEST_PAIRS = 12, FEWEST_AXES = 6, MOST_PAIRS = 1000, MOST_TRIES = 6000, ROUNDS = 200 };

typedef struct {
    dvec3 stored[MOST_PAIRS], wanted[MOST_PAIRS];
    uint32_t vertices[MOST_PAIRS];
    size_t count;
    double mean_radius;
} normal_pairs;

/* Each fan counts once, however many vertices repeat its normal. One that a border cuts is lopsided, unless flat. */
static void add_pair(const measured_mesh *m, size_t vertex, normal_pairs *pairs) {
    fan round;
    fan_gather(m, vertex, true, &round);
    if (!round.count || m->part->indices[round.corners[0]] != vertex || m->faces[round.corners[0] / 3].bent)
        return;
    dvec3 stored = measured_normal(m, vertex), axis = fan_axis(m, &round);
    double radius = fan_radius(m, &round, axis);
    if (!dvec3_is_finite(stored) || radius > WIDEST_FAN_DEGREES || (round.open && !m->alone && radius > 1))
        return;
    pairs->vertices[pairs->count] = (uint32_t)vertex;
    pairs->stored[pairs->count] = stored;
    pairs->wanted[pairs->count++] = axis;
    pairs->mean_radius += (radius - pairs->mean_radius) / (double)pairs->count;
}

static void choose_pairs(const measured_mesh *m, normal_pairs *pairs) {
    size_t vertex_count = m->part->vertex_count;
    for (size_t i = 0; i < vertex_count && i < MOST_TRIES && pairs->count < MOST_PAIRS; i++)
        add_pair(m, pick_scattered(i, vertex_count), pairs);
}

static double mean_error(const normal_pairs *pairs, dmat3 map) {
    double sum = 0;
    for (size_t i = 0; i < pairs->count; i++)
        sum += dvec3_angle(dmat3_apply(map, pairs->stored[i]), pairs->wanted[i]);
    return sum / (double)pairs->count;
}

typedef struct {
    dvec3 by_area, by_count; /* sums of the faces' normals */
    dvec3 blurred;           /* and of the stored normals at their corners */
} fan_sums;

static fan_sums sum_fan(const measured_mesh *m, size_t vertex) {
    fan_sums sums = {0};
    fan round;
    fan_gather(m, vertex, true, &round);
    for (size_t i = 0; i < round.count; i++) {
        size_t t = round.corners[i] / 3;
        sums.by_area = dvec3_add_scaled(sums.by_area, measured_face_normal(m, t), (double)m->faces[t].area);
        sums.by_count = dvec3_add(sums.by_count, measured_face_normal(m, t));
        for (size_t c = 0; c < 3; c++) {
            dvec3 stored = measured_normal(m, m->part->indices[3 * t + c]);
            if (dvec3_is_finite(stored))
                sums.blurred = dvec3_add(sums.blurred, stored);
        }
    }
    return sums;
}

/* The least mean error under the innocent explanations that can pass for a scale: the faces were weighted in another
 * way, or the normals are exact and the mesh, being coarse, blurs the surface that it samples. */
static double error_without_transform(const measured_mesh *m, const normal_pairs *pairs) {
    enum { BLURS = 5 };
    double errors[BLURS + 2] = {0}, least = INFINITY;
    for (size_t i = 0; i < pairs->count; i++) {
        fan_sums sums = sum_fan(m, pairs->vertices[i]);
        dvec3 towards_blur = dvec3_sub(dvec3_normalize(sums.blurred), pairs->stored[i]);
        for (int k = 0; k < BLURS; k++)
            errors[k] +=
                dvec3_angle(dvec3_add_scaled(pairs->stored[i], towards_blur, k / (BLURS - 1.0)), pairs->wanted[i]);
        errors[BLURS] += dvec3_angle(pairs->stored[i], sums.by_area);
        errors[BLURS + 1] += dvec3_angle(pairs->stored[i], sums.by_count);
    }
    for (size_t k = 0; k < COUNT_OF(errors); k++)
        least = fmin(least, errors[k] / (double)pairs->count);
    return least;
}

static double norm_of(dmat3 m) { return sqrt(dvec3_dot(m.x, m.x) + dvec3_dot(m.y, m.y) + dvec3_dot(m.z, m.z)); }

/* Least squares for map stored = length wanted, alternating with the unknown lengths. A faint pull towards the last
 * answer settles the directions that no normal has, such as a tube's axis. */
static dmat3 fit_map(const normal_pairs *pairs) {
    double pull = 1e-6 * (double)pairs->count;
    dmat3 map = DMAT3_IDENTITY, spread = dmat3_scale(DMAT3_IDENTITY, pull);
    for (size_t i = 0; i < pairs->count; i++)
        spread = dmat3_add_outer_product(spread, pairs->stored[i], pairs->stored[i]);
    dmat3 unspread = dmat3_inverse_transpose(spread);
    for (int round = 0; round < ROUNDS; round++) {
        dmat3 sum = dmat3_scale(map, pull);
        for (size_t i = 0; i < pairs->count; i++) {
            double length = dvec3_length(dmat3_apply(map, pairs->stored[i]));
            sum = dmat3_add_outer_product(sum, dvec3_scale(pairs->wanted[i], length), pairs->stored[i]);
        }
        map = dmat3_mul(sum, unspread);
        map = dmat3_scale(map, sqrt(3) / norm_of(map));
    }
    return map;
}

/* Normals go by the inverse transpose, so the map's scales are the positions' inverted. */
const char *lost_transform_describe(dmat3 map, arena *pool) {
    dmat3 square = dmat3_mul(dmat3_transpose(map), map);
    dvec3 diagonal = {map.x.x, map.y.y, map.z.z};
    double least = fmin(diagonal.x, fmin(diagonal.y, diagonal.z));
    if (least > 0 && dvec3_dot(diagonal, diagonal) > 2.99)
        return arena_format(pool, "scaled by %.2f : %.2f : %.2f", least / diagonal.x, least / diagonal.y,
                            least / diagonal.z);
    if (norm_of(square) > 1.005 * sqrt(3))
        return "transformed";
    if (dmat3_determinant(map) < 0)
        return "mirrored, or had two axes exchanged,";
    double cosine = (diagonal.x + diagonal.y + diagonal.z - 1) / 2;
    return arena_format(pool, "rotated by %.0f°", DEGREES_PER_RADIAN * acos(fmax(fmin(cosine, 1), -1)));
}

/* Eight free numbers carry any four directions to any others, and fit a box with one wrong side. */
static bool has_many_directions(const normal_pairs *pairs) {
    dvec3 seen[FEWEST_AXES];
    size_t count = 0;
    for (size_t i = 0; i < pairs->count && count < FEWEST_AXES; i++) {
        bool fresh = true;
        for (size_t k = 0; k < count; k++)
            fresh &= fabs(dvec3_dot(seen[k], pairs->stored[i])) < 0.9999;
        seen[count] = pairs->stored[i];
        count += fresh;
    }
    return count == FEWEST_AXES;
}

static bool find_map(const measured_mesh *m, const normal_pairs *pairs, dmat3 *map) {
    double telling = fmax(LEAST_TRANSFORM_DEGREES, TRANSFORM_FAN_SHARE * pairs->mean_radius);
    if (pairs->count < FEWEST_PAIRS || !has_many_directions(pairs) || !(mean_error(pairs, DMAT3_IDENTITY) > telling))
        return false;
    double without_transform = error_without_transform(m, pairs);
    if (!(without_transform > telling))
        return false;
    *map = fit_map(pairs);
    /* Eight free numbers fit a few pairs too easily, and a singular map sends any normals to those of a flat mesh. */
    return mean_error(pairs, *map) < (pairs->count < 4 * FEWEST_PAIRS ? 0.2 : 0.4) * without_transform &&
           fabs(dmat3_determinant(*map)) > 0.01;
}

static bool are_all_matched(const normal_pairs *pairs, const recipe_fit *fits) {
    bool all = true;
    for (size_t i = 0; i < pairs->count; i++)
        all &= fits[pairs->vertices[i]].matched;
    return all;
}

bool lost_transform_find(const measured_mesh *m, const recipe_fit *fits, lost_transform *found) {
    normal_pairs *pairs = NEW(normal_pairs, 1);
    choose_pairs(m, pairs);
    const bool has_map = !are_all_matched(pairs, fits) && find_map(m, pairs, &found->map);
    found->mean = mean_error(pairs, DMAT3_IDENTITY);
    free(pairs);
    return has_map;
}
