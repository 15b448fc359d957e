/* On a smooth surface an edge is nearly square to the mean of the normals at its ends. It is off square only as far as
 * the curvature changes along it, which is at most a share of the turn between those normals. So an edge that climbs
 * more than that shows a bump that the normals leave out.
 *
 * Normals that were averaged in some unknown way are off square too. So an edge counts only where the normals are
 * plainly not such a mean: where they curve evenly in all directions, as a ball's do, or where over the whole mesh they
 * are much smoother than the faces. */
#include "geometry/consistency/missed_bumps.h"

#include <stdlib.h>

#include "base/thresholds/consistency.h"

/* Of the curvatures that the normals show along the edges at a point. Unbounded on a border. */
typedef struct {
    float least, most;
} curvature_range;

typedef struct {
    const measured_mesh *m;
    const recipe_fit *fits;
    bool *on_border;             /* by point */
    curvature_range *curvatures; /* by point */
    bool are_smoother;
} bump_search;

static dvec3 normal_at(const measured_mesh *m, size_t corner) { return measured_normal(m, m->part->indices[corner]); }

static curvature_range join_ranges(curvature_range a, curvature_range b) {
    return (curvature_range){fminf(a.least, b.least), fmaxf(a.most, b.most)};
}

static curvature_range *measure_curvatures(const measured_mesh *m, const bool *on_border) {
    curvature_range *ranges = NEW(curvature_range, m->links.point_count);
    for (size_t point = 0; point < m->links.point_count; point++)
        ranges[point] = on_border[point] ? (curvature_range){-INFINITY, INFINITY} : (curvature_range){NAN, NAN};
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const size_t ends[2] = {corner, corner_next(corner)};
        const dvec3 edge = measured_edge(m, corner), turn = dvec3_sub(normal_at(m, ends[1]), normal_at(m, ends[0]));
        const float curvature = (float)(dvec3_dot(turn, edge) / dvec3_dot(edge, edge));
        for (size_t k = 0; k < 2 && m->faces[corner / 3].reliable; k++) {
            curvature_range *range = &ranges[topology_point(&m->links, ends[k])];
            *range = join_ranges(*range, (curvature_range){curvature, curvature});
        }
    }
    return ranges;
}

/* Whether the normals turn far less along the edges than those of their weighting do. */
static bool are_smoother_than_faces(const measured_mesh *m, const recipe_fit *fits) {
    double stored = 0, weighted = 0;
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const uint32_t a = m->part->indices[corner], b = m->part->indices[corner_next(corner)];
        const double own = dvec3_distance(measured_normal(m, a), measured_normal(m, b));
        const double other = dvec3_distance(fits[a].usual, fits[b].usual);
        if (measured_face_is_judged(&m->faces[corner / 3]) && isfinite(own + other)) {
            stored += own * own;
            weighted += other * other;
        }
    }
    return stored < SMOOTHER_SHARE * weighted;
}

static bool edge_misses_bump(const bump_search *search, size_t corner) {
    const measured_mesh *m = search->m;
    const curvature_range range = join_ranges(search->curvatures[topology_point(&m->links, corner)],
                                              search->curvatures[topology_point(&m->links, corner_next(corner))]);
    const double turn = dvec3_angle(normal_at(m, corner), normal_at(m, corner_next(corner)));
    const double ratio = (double)(range.most / range.least);
    const bool is_even =
        turn < WIDEST_EVEN_TURN_DEGREES && ratio < EVEN_CURVATURE_RATIO && ratio > 1 / EVEN_CURVATURE_RATIO;
    const double share = is_even ? EVEN_BUMP_TURN_SHARE : BUMP_TURN_SHARE;
    return (is_even || search->are_smoother) && measured_off_square(m, corner) > DEVIATION_LEAST_DEGREES + share * turn;
}

/* Whether two of its normals match no recipe, and no border accounts for that. */
static bool is_suspect(const bump_search *search, size_t triangle) {
    const measured_mesh *m = search->m;
    int unmatched = 0;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        unmatched +=
            !search->fits[m->part->indices[corner]].matched && !search->on_border[topology_point(&m->links, corner)];
    return unmatched >= 2 && measured_face_is_judged(&m->faces[triangle]);
}

static bool misses_bump(const bump_search *search, size_t triangle) {
    return is_suspect(search, triangle) &&
           (edge_misses_bump(search, 3 * triangle) || edge_misses_bump(search, 3 * triangle + 1) ||
            edge_misses_bump(search, 3 * triangle + 2));
}

static bool covers_enough(const bump_search *search, bool (*test)(const bump_search *, size_t triangle)) {
    const measured_mesh *m = search->m;
    mesh_portion portion = {0};
    for (size_t t = 0; t < m->part->triangle_count; t++)
        if (test(search, t))
            portion_add(&portion, &m->faces[t]);
    return fmin(portion.count / (double)m->part->triangle_count, portion.area / m->area) > BUMPY_SHARE;
}

bool missed_bumps_find(const measured_mesh *m, const recipe_fit *fits, bool *wrong) {
    bump_search search = {.m = m, .fits = fits, .on_border = topology_find_borders(&m->links)};
    bool found = false;
    if (covers_enough(&search, is_suspect)) {
        search.curvatures = measure_curvatures(m, search.on_border);
        search.are_smoother = are_smoother_than_faces(m, fits);
        found = covers_enough(&search, misses_bump);
    }
    for (size_t corner = 0; found && corner < 3 * m->part->triangle_count; corner++)
        wrong[m->part->indices[corner]] |= misses_bump(&search, corner / 3);
    free(search.curvatures);
    free(search.on_border);
    return found;
}
