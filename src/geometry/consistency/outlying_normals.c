/* Most of a mesh shows how closely its normals follow their recipes. That is its noise, and a fault on a twentieth of
 * it hardly changes that. A normal is an outlier if it is several times as far off, and further than rounding explains.
 * On a mesh whose normals were computed, the noise is nil, so this sees a small turn even in a strip, on a border, or
 * well inside the cone of a coarse fan.
 *
 * Right meshes have outliers too, where a bevel was edited, or at an inflection. Those form a row or two, and lean
 * symmetrically. So outliers are joined into groups along the edges, and a group of some size is a fault if it leans
 * one way, or is wider than two rows, or lies outside its faces and is no ring. Wild outliers need no group. */
#include "geometry/consistency/outlying_normals.h"

#include <stdlib.h>

#include "base/forest.h"
#include "base/measure/stats.h"
#include "base/thresholds/consistency.h"
#include "geometry/consistency/cut_borders.h"
#include "geometry/consistency/fan_cone.h"

/* What is known of the outliers at one point, and then of all those in its group. */
typedef struct {
    uint32_t points, normals;
    uint32_t triangles; /* that lie wholly in the group, and are off by more than coarse sampling explains */
    uint32_t outside;   /* points with a normal outside the cone of their faces */
    dvec3 lean;         /* the sum of the unit axes that the normals are turned about */
} outlier_group;

typedef struct {
    const measured_mesh *m;
    const recipe_fit *fits;
    double limit;       /* in degrees */
    double point_count; /* of those that can be judged */
    bool *is_excused;   /* by point */
} outlier_search;

static double noise_of(const measured_mesh *m, const recipe_fit *fits) {
    float *offs = normal_recipes_by_point(m, fits);
    const double noise = stats_percentile(offs, m->links.point_count, NOISE_PERCENTILE);
    free(offs);
    return noise;
}

double outlying_normals_limit(const measured_mesh *m, const recipe_fit *fits) {
    return fmax(DEVIATION_LEAST_DEGREES, OUTLIER_NOISES * noise_of(m, fits));
}

static double count_judged_points(const measured_mesh *m, const recipe_fit *fits) {
    float *offs = normal_recipes_by_point(m, fits);
    double count = 0;
    for (size_t point = 0; point < m->links.point_count; point++)
        count += !isnan(offs[point]);
    free(offs);
    return count;
}

/* Faces that are missing, collapsed or wound wrongly have had a say there that cannot be checked. To free(). */
static bool *find_excused_points(const measured_mesh *m, const recipe_fit *fits) {
    bool *is_excused = cut_borders_find(m, fits);
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const measured_face *face = &m->faces[corner / 3];
        const bool is_collapsed = face->area == 0 && !fans_leave_out(m->part->indices, corner / 3, m->links.point_of);
        is_excused[topology_point(&m->links, corner)] |= face->turned || is_collapsed;
    }
    return is_excused;
}

static double degrees_outside_faces(const measured_mesh *m, size_t vertex) {
    fan round;
    fan_gather(m, vertex, false, &round);
    const dvec3 normal = measured_normal(m, vertex);
    return round.count ? dvec3_angle(normal, fan_nearest(m, &round, normal)) : 0;
}

/* Each point as a group of its own. To free(). */
static outlier_group *measure_points(const outlier_search *search, const bool *is_outlier) {
    const measured_mesh *m = search->m;
    outlier_group *points = NEW(outlier_group, m->links.point_count);
    for (size_t i = 0; i < m->part->vertex_count; i++) {
        if (!is_outlier[i])
            continue;
        outlier_group *at = &points[m->links.point_of[i]];
        const dvec3 axis = dvec3_normalize(dvec3_cross(search->fits[i].usual, measured_normal(m, i)));
        if (dvec3_is_finite(axis))
            at->lean = dvec3_add(at->lean, axis);
        at->points = 1;
        at->normals++;
        at->outside |= degrees_outside_faces(m, i) > search->limit - OUTSIDE_MARGIN_DEGREES;
    }
    return points;
}

/* Exact normals on a steep hill are off by a share of how fast they turn, though the plain round it has no noise. */
static bool is_off_beyond_sampling(const outlier_search *search, size_t triangle) {
    const measured_mesh *m = search->m;
    const uint32_t *corners = &m->part->indices[3 * triangle];
    double off = 0, turn = 0;
    for (size_t k = 0; k < 3; k++) {
        off += (double)search->fits[corners[k]].off_usual / 3;
        turn = fmax(turn, dvec3_angle(measured_normal(m, corners[k]), measured_normal(m, corners[(k + 1) % 3])));
    }
    return off > OUTLIER_TURN_SHARE * turn;
}

/* An excuse reaches one row deep, so an excused point joins an outlier beside it that has none. Returns a union-find
 * forest over the points, to free(), and adds up each group at its root. */
static uint32_t *join_points(const outlier_search *search, outlier_group *groups) {
    const topology *links = &search->m->links;
    uint32_t *parents = forest_create(links->point_count);
    for (size_t corner = 0; corner < 3 * links->part->triangle_count; corner++) {
        const uint32_t a = topology_point(links, corner), b = topology_point(links, corner_next(corner));
        if (!groups[a].points || !groups[b].points || (search->is_excused[a] && search->is_excused[b]))
            continue;
        const uint32_t from = forest_root(parents, a), to = forest_root(parents, b);
        if (from == to)
            continue;
        parents[from] = to;
        groups[to].points += groups[from].points;
        groups[to].normals += groups[from].normals;
        groups[to].outside += groups[from].outside;
        groups[to].lean = dvec3_add(groups[to].lean, groups[from].lean);
    }
    for (size_t t = 0; t < links->part->triangle_count; t++) {
        const uint32_t root = forest_root(parents, topology_point(links, 3 * t));
        groups[root].triangles += !fans_leave_out(links->part->indices, t, links->point_of) &&
                                  forest_root(parents, topology_point(links, 3 * t + 1)) == root &&
                                  forest_root(parents, topology_point(links, 3 * t + 2)) == root &&
                                  is_off_beyond_sampling(search, t);
    }
    return parents;
}

static bool is_fault(const outlier_search *search, const outlier_group *group) {
    const double fewest = fmax(FEWEST_OUTLIERS, OUTLIER_SHARE * search->point_count);
    if (group->points < fewest)
        return false;
    const double coherence = dvec3_length(group->lean) / group->normals;
    const bool is_outside = group->outside >= fewest && 2 * group->outside > group->points;
    const bool is_ring = !group->triangles && coherence < MOST_RING_COHERENCE;
    const bool is_wide = group->triangles > WIDE_GROUP_TRIANGLES * group->points;
    return coherence > LEAST_GROUP_COHERENCE || (is_outside && !is_ring) || is_wide;
}

static bool find_groups(const outlier_search *search, const bool *is_outlier, bool *wrong) {
    outlier_group *groups = measure_points(search, is_outlier);
    uint32_t *parents = join_points(search, groups);
    bool found = false;
    for (size_t i = 0; i < search->m->part->vertex_count; i++)
        if (is_outlier[i] && is_fault(search, &groups[forest_root(parents, search->m->links.point_of[i])]))
            found = wrong[i] = true;
    free(parents);
    free(groups);
    return found;
}

static bool is_wild(const outlier_search *search, size_t vertex) {
    const double least = WILD_LIMITS * search->limit;
    return (double)search->fits[vertex].off_nearest > least && !search->is_excused[search->m->links.point_of[vertex]] &&
           degrees_outside_faces(search->m, vertex) > least;
}

static bool find_wild(const outlier_search *search, bool *wrong) {
    const measured_mesh *m = search->m;
    bool *is_counted = NEW(bool, m->links.point_count);
    double count = 0;
    for (size_t i = 0; i < m->part->vertex_count; i++) {
        if (!is_counted[m->links.point_of[i]] && is_wild(search, i)) {
            is_counted[m->links.point_of[i]] = true;
            count++;
        }
    }
    free(is_counted);
    const bool found = count >= fmax(FEWEST_WILD, NOTABLE_SHARE_OF_MESH * search->point_count);
    for (size_t i = 0; found && i < m->part->vertex_count; i++)
        wrong[i] |= is_wild(search, i);
    return found;
}

bool outlying_normals_find(const measured_mesh *m, const recipe_fit *fits, bool *wrong) {
    const double by_noise = OUTLIER_NOISES * noise_of(m, fits);
    bool *is_outlier = NEW(bool, m->part->vertex_count), any = false, found = false;
    for (size_t i = 0; i < m->part->vertex_count; i++) {
        is_outlier[i] = !fits[i].matched && (double)fits[i].off_usual > DEVIATION_LEAST_DEGREES &&
                        (double)fits[i].off_nearest > by_noise;
        any |= is_outlier[i];
    }
    if (any) {
        const outlier_search search = {.m = m,
                                       .fits = fits,
                                       .limit = outlying_normals_limit(m, fits),
                                       .point_count = count_judged_points(m, fits),
                                       .is_excused = find_excused_points(m, fits)};
        found = find_groups(&search, is_outlier, wrong) || find_wild(&search, wrong);
        free(search.is_excused);
    }
    free(is_outlier);
    return found;
}
