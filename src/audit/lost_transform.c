#include "audit/lost_transform.h"

#include <stdlib.h>

#include "audit/fans.h"

enum { FEWEST_PAIRS = 12, MOST_PAIRS = 1000, ROUNDS = 200 };

/* Where faces meet more steeply than this, the normal depends too much on their weights to be evidence. */
#define WIDEST_FAN_DEGREES 35.0
#define LEAST_MEAN_DEGREES 2.0

typedef struct {
    dvec3 stored[MOST_PAIRS], wanted[MOST_PAIRS];
    uint32_t fans[MOST_PAIRS];
    size_t count;
    double mean_radius;
} normal_pairs;

static bool is_evidence(const inspection *job, const fan *round, size_t vertex) {
    return job->drawn[vertex] && round->has_sound && (double)round->radius < WIDEST_FAN_DEGREES &&
           dvec3_is_finite(inspection_normal(job, vertex));
}

static void choose_pairs(const inspection *job, const fan_set *set, normal_pairs *pairs) {
    size_t vertex_count = job->part->vertex_count, tries = vertex_count < MOST_PAIRS ? vertex_count : MOST_PAIRS;
    for (size_t i = 0; i < tries; i++) {
        /* A prime stride, so that the rows of a grid cannot fall into step with it. */
        size_t vertex = (size_t)((uint64_t)i * 2654435761u % vertex_count);
        const fan *round = &set->fans[set->of_vertex[vertex]];
        if (!is_evidence(job, round, vertex))
            continue;
        pairs->fans[pairs->count] = set->of_vertex[vertex];
        pairs->stored[pairs->count] = inspection_normal(job, vertex);
        pairs->wanted[pairs->count++] = dvec3_load(round->axis);
        pairs->mean_radius += ((double)round->radius - pairs->mean_radius) / (double)pairs->count;
    }
}

static double mean_error(const normal_pairs *pairs, dmat3 map) {
    double sum = 0;
    for (size_t i = 0; i < pairs->count; i++)
        sum += dvec3_angle(dmat3_apply(map, pairs->stored[i]), pairs->wanted[i]);
    return sum / (double)pairs->count;
}

typedef struct {
    float by_area[3], by_count[3]; /* sums of the faces' normals */
    float blurred[3];              /* and of the stored normals at their corners */
} fan_sums;

static void add_to(float sum[3], dvec3 a, double weight) {
    dvec3_store(sum, dvec3_add_scaled(dvec3_load(sum), a, weight));
}

static fan_sums *sum_fans(const inspection *job, const fan_set *set) {
    fan_sums *sums = NEW(fan_sums, set->count);
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        const uint32_t *corners = &job->part->indices[3 * t];
        dvec3 face = dvec3_load(job->faces[t].normal), stored = {0, 0, 0};
        for (size_t c = 0; c < 3; c++)
            stored = dvec3_add(stored, inspection_normal(job, corners[c]));
        for (size_t c = 0; c < 3; c++) {
            fan_sums *sum = &sums[set->of_vertex[corners[c]]];
            add_to(sum->by_area, face, (double)job->faces[t].area / job->area);
            add_to(sum->by_count, face, 1);
            if (dvec3_is_finite(stored))
                add_to(sum->blurred, stored, 1);
        }
    }
    return sums;
}

/* The least mean error under the innocent explanations that can pass for a scale: the faces were weighted in another
 * way, or the normals are exact and the mesh, being coarse, blurs the surface that it samples. */
static double innocent_error(const inspection *job, const fan_set *set, const normal_pairs *pairs) {
    enum { BLURS = 5 };
    fan_sums *sums = sum_fans(job, set);
    double errors[BLURS + 2] = {0}, least = INFINITY;
    for (size_t i = 0; i < pairs->count; i++) {
        const fan_sums *sum = &sums[pairs->fans[i]];
        dvec3 towards_blur = dvec3_sub(dvec3_normalize(dvec3_load(sum->blurred)), pairs->stored[i]);
        for (int k = 0; k < BLURS; k++)
            errors[k] +=
                dvec3_angle(dvec3_add_scaled(pairs->stored[i], towards_blur, k / (BLURS - 1.0)), pairs->wanted[i]);
        errors[BLURS] += dvec3_angle(pairs->stored[i], dvec3_load(sum->by_area));
        errors[BLURS + 1] += dvec3_angle(pairs->stored[i], dvec3_load(sum->by_count));
    }
    for (size_t k = 0; k < COUNT_OF(errors); k++)
        least = fmin(least, errors[k] / (double)pairs->count);
    free(sums);
    return least;
}

static dmat3 add_outer_product(dmat3 sum, dvec3 a, dvec3 b) {
    return (dmat3){dvec3_add_scaled(sum.x, a, b.x), dvec3_add_scaled(sum.y, a, b.y), dvec3_add_scaled(sum.z, a, b.z)};
}

static double norm_of(dmat3 m) { return sqrt(dvec3_dot(m.x, m.x) + dvec3_dot(m.y, m.y) + dvec3_dot(m.z, m.z)); }

/* Least squares for map stored = length wanted, alternating with the unknown lengths. A faint pull towards the last
 * answer settles the directions that no normal has, such as a tube's axis. */
static dmat3 fit_map(const normal_pairs *pairs) {
    double pull = 1e-6 * (double)pairs->count;
    dmat3 map = DMAT3_IDENTITY, spread = dmat3_scale(DMAT3_IDENTITY, pull);
    for (size_t i = 0; i < pairs->count; i++)
        spread = add_outer_product(spread, pairs->stored[i], pairs->stored[i]);
    dmat3 unspread = dmat3_inverse_transpose(spread);
    for (int round = 0; round < ROUNDS; round++) {
        dmat3 sum = dmat3_scale(map, pull);
        for (size_t i = 0; i < pairs->count; i++) {
            double length = dvec3_length(dmat3_apply(map, pairs->stored[i]));
            sum = add_outer_product(sum, dvec3_scale(pairs->wanted[i], length), pairs->stored[i]);
        }
        map = dmat3_mul(sum, unspread);
        map = dmat3_scale(map, sqrt(3) / norm_of(map));
    }
    return map;
}

/* `map` has the norm of a rotation. Normals go by the inverse transpose, so its scales are the positions' inverted. */
static const char *describe(arena *pool, dmat3 map) {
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

static void report(const inspection *job, dmat3 map, double mean) {
    const model_mesh *part = job->part;
    bool *flagged = NEW(bool, part->vertex_count);
    finding item = {FINDING_NORMALS_DEVIATE, SEVERITY_ERROR,
                    .fix = "Apply that transform's inverse transpose to the normals, or recalculate them."};
    for (size_t i = 0; i < part->vertex_count; i++) {
        dvec3 stored = inspection_normal(job, i);
        double degrees = dvec3_angle(stored, dmat3_apply(map, stored));
        flagged[i] = job->drawn[i] && degrees > LEAST_MEAN_DEGREES;
        item.count += flagged[i];
        item.degrees = flagged[i] ? fmax(item.degrees, degrees) : item.degrees;
    }
    inspection_mark_vertices(job, item.kind, flagged);
    free(flagged);
    inspection_report(
        job, item, "The positions were %s without the normals: that puts %s off, by %.1f° on average and up to %.1f°.",
        describe(&job->findings->pool, map), findings_share(job->findings, item.count, part->vertex_count, "normal"),
        mean, item.degrees);
}

static bool find_map(const inspection *job, const fan_set *set, const normal_pairs *pairs, dmat3 *map) {
    double telling = fmax(LEAST_MEAN_DEGREES, 0.2 * pairs->mean_radius);
    if (pairs->count < FEWEST_PAIRS || !(mean_error(pairs, DMAT3_IDENTITY) > telling))
        return false;
    double innocent = innocent_error(job, set, pairs);
    if (!(innocent > telling))
        return false;
    *map = fit_map(pairs);
    /* Eight free numbers fit a few pairs too easily, and a singular map sends any normals to those of a flat mesh. */
    return mean_error(pairs, *map) < (pairs->count < 4 * FEWEST_PAIRS ? 0.2 : 0.4) * innocent &&
           fabs(dmat3_determinant(*map)) > 0.01;
}

bool lost_transform_inspect(const inspection *job) {
    fan_set set = fans_gather(job, true);
    normal_pairs *pairs = NEW(normal_pairs, 1);
    choose_pairs(job, &set, pairs);
    dmat3 map;
    bool found = find_map(job, &set, pairs, &map);
    if (found)
        report(job, map, mean_error(pairs, DMAT3_IDENTITY));
    free(pairs);
    fans_free(&set);
    return found;
}
