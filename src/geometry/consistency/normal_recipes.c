/* A right normal was nearly always made by one of a few recipes, and matches it but for rounding:
 *
 * - A weighted mean of faces. There are six usual weightings, and several choices of the faces: see face_choice.
 * - The normal of one face or warped polygon, as in flat shading, or as weighted normals have that of their largest.
 * - The exact normal of a round surface, such as a sphere, a cylinder or a cone. Each edge is then square to the mean
 *   of the normals at its ends, however coarse the mesh, and on a border too.
 *
 * The weighting that fits a sample of the vertices best is the mesh's usual one. Most normals match it, and the other
 * recipes are tried only for those that do not. */
#include "geometry/consistency/normal_recipes.h"

#include <stdlib.h>

#include "base/forest.h"
#include "base/measure/pick.h"
#include "base/thresholds/consistency.h"
#include "geometry/consistency/fan_cone.h"
#include "geometry/mesh/face_normals.h"

enum { WEIGHTINGS = WEIGHTING_MAX + 1, MOST_SAMPLED = 500 };

typedef enum {
    CHOICE_SMOOTH,   /* the faces that have this normal at the point */
    CHOICE_QUADS,    /* the same, where each half of a quad has the normal of the whole */
    CHOICE_RELIABLE, /* the same, without slivers and skirts */
    CHOICE_INDEXED,  /* those that use this very vertex */
    CHOICE_ALL,      /* all at the point */
    CHOICE_COUNT
} face_choice;

/* For each vertex, the first at its point that has about its normal. The copies of a normal in bytes may differ by a
 * level, which is no hard edge. To free(). */
static uint32_t *join_smooth_vertices(const measured_mesh *m) {
    const double least_cosine = cos(WEIGHTING_MATCH_DEGREES / DEGREES_PER_RADIAN);
    const fan_corners *lists = &m->links.fans;
    uint32_t *joined = forest_create(m->part->vertex_count);
    for (uint32_t vertex = 0; vertex < m->part->vertex_count; vertex++) {
        const uint32_t begin = lists->first[m->links.point_of[vertex]],
                       end = lists->first[m->links.point_of[vertex] + 1];
        for (uint32_t i = begin; i < end && i < begin + FAN_MOST_FACES; i++) {
            const uint32_t other = m->part->indices[lists->corners[i]];
            if (other == vertex || dvec3_dot(measured_normal(m, vertex), measured_normal(m, other)) > least_cosine) {
                joined[vertex] = other;
                break;
            }
        }
    }
    return joined;
}

static size_t longest_edge(const measured_mesh *m, size_t triangle) {
    size_t longest = 3 * triangle;
    for (size_t corner = longest + 1; corner < 3 * triangle + 3; corner++)
        if (dvec3_length(measured_edge(m, corner)) > dvec3_length(measured_edge(m, longest)))
            longest = corner;
    return longest;
}

/* The other half of a triangle's quad is taken to lie across its longest edge. */
static dvec3 quad_normal(const measured_mesh *m, size_t triangle) {
    const uint32_t across = m->links.across[longest_edge(m, triangle)];
    if (across >= EDGE_CROWDED)
        return measured_face_normal(m, triangle);
    const dvec3 own = dvec3_scale(measured_face_normal(m, triangle), (double)m->faces[triangle].area);
    return dvec3_normalize(
        dvec3_add_scaled(own, measured_face_normal(m, across / 3), (double)m->faces[across / 3].area));
}

typedef struct {
    dvec3 of[CHOICE_COUNT][WEIGHTINGS];
} weighted_sums;

static weighted_sums sum_faces(const measured_mesh *m, const uint32_t *joined, uint32_t vertex, const fan *round) {
    weighted_sums sums = {0};
    for (size_t i = 0; i < round->count; i++) {
        const uint32_t corner = round->corners[i], other = m->part->indices[corner];
        const bool is_smooth = joined[other] == joined[vertex];
        const bool is_chosen[CHOICE_COUNT] = {[CHOICE_SMOOTH] = is_smooth,
                                              [CHOICE_QUADS] = is_smooth,
                                              [CHOICE_RELIABLE] = is_smooth && m->faces[corner / 3].reliable,
                                              [CHOICE_INDEXED] = other == vertex,
                                              [CHOICE_ALL] = true};
        const face_edges edges = {measured_edge(m, corner), dvec3_scale(measured_edge(m, corner_previous(corner)), -1)};
        const dvec3 face = measured_face_normal(m, corner / 3), quad = quad_normal(m, corner / 3);
        for (int weighting = 0; weighting < WEIGHTINGS; weighting++) {
            const double weight = face_corner_weight(edges, (normal_weighting)weighting);
            for (int choice = 0; choice < CHOICE_COUNT; choice++) {
                dvec3 *sum = &sums.of[choice][weighting];
                if (is_chosen[choice])
                    *sum = dvec3_add_scaled(*sum, choice == CHOICE_QUADS ? quad : face, weight);
            }
        }
    }
    return sums;
}

static normal_weighting choose_weighting(const measured_mesh *m, const uint32_t *joined) {
    const size_t count = m->part->vertex_count;
    double distances[WEIGHTINGS] = {0};
    for (size_t i = 0; i < count && i < MOST_SAMPLED; i++) {
        const uint32_t vertex = (uint32_t)pick_scattered(i, count);
        fan round;
        fan_gather(m, vertex, false, &round);
        const weighted_sums sums = sum_faces(m, joined, vertex, &round);
        /* The root lets many close matches outweigh a few wild normals. */
        for (int weighting = 0; weighting < WEIGHTINGS; weighting++)
            distances[weighting] += sqrt(fmin(
                dvec3_distance(dvec3_normalize(sums.of[CHOICE_SMOOTH][weighting]), measured_normal(m, vertex)), 2));
    }
    int best = 0;
    for (int weighting = 1; weighting < WEIGHTINGS; weighting++)
        if (distances[weighting] < distances[best])
            best = weighting;
    return (normal_weighting)best;
}

/* NaN at an apex. The angle to a weighting is multiplied by `strictness`. */
static double off_nearest_recipe(const measured_mesh *m, const uint32_t *joined, uint32_t vertex, double strictness) {
    fan round;
    fan_gather(m, vertex, false, &round);
    if (!round.count)
        return NAN;
    const dvec3 normal = measured_normal(m, vertex);
    const weighted_sums sums = sum_faces(m, joined, vertex, &round);
    double cosine = -1, off_round = 0, off_face = 180;
    for (int choice = 0; choice < CHOICE_COUNT; choice++)
        for (int weighting = 0; weighting < WEIGHTINGS; weighting++)
            cosine = fmax(cosine, dvec3_dot(normal, dvec3_normalize(sums.of[choice][weighting])));
    for (size_t i = 0; i < round.count; i++) {
        const uint32_t corner = round.corners[i];
        if (joined[m->part->indices[corner]] != joined[vertex])
            continue;
        off_face = fmin(off_face, dvec3_angle(normal, measured_face_normal(m, corner / 3)));
        off_round =
            fmax(off_round, fmax(measured_off_square(m, corner), measured_off_square(m, corner_previous(corner))));
    }
    const double off_weighting = strictness * DEGREES_PER_RADIAN * acos(fmin(cosine, 1));
    return fmin(fmin(off_weighting, (double)m->off_polygon[vertex]), CHANCE_MATCH_FACTOR * fmin(off_face, off_round));
}

/* By vertex, to free(). */
static bool *find_judged(const measured_mesh *m) {
    bool *is_judged = NEW(bool, m->part->vertex_count);
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++)
        is_judged[m->part->indices[corner]] |= measured_face_is_judged(&m->faces[corner / 3]);
    return is_judged;
}

recipe_fit *normal_recipes_fit(const measured_mesh *m) {
    const model_mesh *part = m->part;
    const indexed_triangles triangles = {
        part->indices, part->triangle_count, part->vertex_count, {(const float *)part->positions, 3}};
    uint32_t *joined = join_smooth_vertices(m);
    bool *is_judged = find_judged(m);
    dvec3 *sums = face_normal_sums(&triangles, DMAT3_IDENTITY, joined, choose_weighting(m, joined));
    recipe_fit *fits = NEW(recipe_fit, part->vertex_count);
    double judged = 0, of_usual = 0;
    for (size_t i = 0; i < part->vertex_count; i++) {
        fits[i].usual = dvec3_normalize(sums[joined[i]]);
        fits[i].off_usual = is_judged[i] ? (float)dvec3_angle(fits[i].usual, measured_normal(m, i)) : NAN;
        judged += is_judged[i];
        of_usual += (double)fits[i].off_usual <= WEIGHTING_MATCH_DEGREES;
    }
    /* Where one weighting made nearly all the normals, a loose match with another is chance. */
    const double strictness = of_usual > ONE_WEIGHTING_SHARE * judged ? CHANCE_MATCH_FACTOR : 1;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        recipe_fit *fit = &fits[i];
        fit->off_nearest = fit->off_usual;
        if ((double)fit->off_usual > WEIGHTING_MATCH_DEGREES)
            fit->off_nearest = fminf(fit->off_usual, (float)off_nearest_recipe(m, joined, i, strictness));
        fit->matched = !((double)fit->off_nearest > WEIGHTING_MATCH_DEGREES);
    }
    free(sums);
    free(is_judged);
    free(joined);
    return fits;
}

float *normal_recipes_by_point(const measured_mesh *m, const recipe_fit *fits) {
    float *offs = NEW(float, m->links.point_count);
    for (size_t point = 0; point < m->links.point_count; point++)
        offs[point] = NAN;
    for (size_t i = 0; i < m->part->vertex_count; i++) {
        float *off = &offs[m->links.point_of[i]];
        *off = fmaxf(*off, fits[i].matched ? fits[i].off_nearest : fits[i].off_usual);
    }
    return offs;
}
