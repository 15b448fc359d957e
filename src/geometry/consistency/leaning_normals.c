/* Right normals come about in two ways. They are a weighted mean of the faces round them, or they are those of a smooth
 * surface, and then a triangle's three are on average its face's. So each triangle gets two leans: from the weighting
 * that the mesh uses most to its normals, and from its face to their mean. A lean is a vector along the axis of the
 * turn, as long as its angle.
 *
 * Normals that match a weighting are right, and take no part. The leans of the others are averaged with their
 * neighbours'. Noise, bevels and coarse sampling lean now one way and now the other, and cancel. A patch is a fault if
 * both of its mean leans are large, and in one of them the triangles agree. It must also have an inside, for a single
 * row of normals may have been edited, or have lost the faces beyond it. */
#include "geometry/consistency/leaning_normals.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/consistency.h"
#include "geometry/consistency/fan_cone.h"
#include "geometry/mesh/face_normals.h"

enum { WEIGHTINGS = WEIGHTING_MAX + 1 };
enum { FROM_WEIGHTING, FROM_FACE, LEAN_KINDS };

/* What is averaged over the mesh. The leans and their sizes are multiplied by `unmatched`. */
typedef struct {
    float judged;    /* 1 for a triangle that can be judged */
    float unmatched; /* the share of its normals that match no weighting */
    float inside;    /* 1 if none of them matches, and no border accounts for that */
    float lean[LEAN_KINDS][3], size[LEAN_KINDS];
} lean_sums;

typedef struct {
    dvec3 *weighted; /* by vertex: the unit normal under the weighting that the most normals match */
    bool *matched;   /* by vertex: its normal matches some weighting */
    bool *open;      /* by vertex: the faces that share its normal do not close round it */
    bool *on_border; /* by point */
} vertex_estimates;

/* Weighted normals give each vertex the normal of its largest face. */
static void match_single_faces(const measured_mesh *m, const uint32_t *welds, bool *matched) {
    const double least_cosine = cos(FACE_MATCH_DEGREES / DEGREES_PER_RADIAN);
    bool *has_match = NEW(bool, m->part->vertex_count);
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const uint32_t vertex = m->part->indices[corner];
        has_match[welds[vertex]] |=
            dvec3_dot(measured_face_normal(m, corner / 3), measured_normal(m, vertex)) > least_cosine;
    }
    for (size_t i = 0; i < m->part->vertex_count; i++)
        matched[i] |= has_match[welds[i]];
    free(has_match);
}

/* Fills in `weighted` and `matched`. */
static void try_weightings(const measured_mesh *m, const indexed_triangles *triangles, const uint32_t *welds,
                           vertex_estimates *found) {
    const size_t count = m->part->vertex_count;
    const double least_cosine = cos(WEIGHTING_MATCH_DEGREES / DEGREES_PER_RADIAN);
    double best = -INFINITY;
    for (int weighting = 0; weighting < WEIGHTINGS; weighting++) {
        dvec3 *sums = face_normal_sums(triangles, DMAT3_IDENTITY, welds, (normal_weighting)weighting);
        double nearness = 0;
        for (size_t i = 0; i < count; i++) {
            const dvec3 estimate = dvec3_normalize(sums[welds[i]]), stored = measured_normal(m, i);
            found->matched[i] |= dvec3_dot(estimate, stored) > least_cosine;
            nearness -= fmin(dvec3_distance(estimate, stored), 2);
        }
        for (size_t i = 0; nearness > best && i < count; i++)
            found->weighted[i] = dvec3_normalize(sums[welds[i]]);
        best = fmax(best, nearness);
        free(sums);
    }
    match_single_faces(m, welds, found->matched);

    /* Where one weighting made nearly all the normals, a match with another is chance. */
    size_t of_best = 0, drawn = 0;
    for (size_t i = 0; i < count; i++) {
        drawn += m->drawn[i];
        of_best += m->drawn[i] && dvec3_dot(found->weighted[i], measured_normal(m, i)) > least_cosine;
    }
    const bool is_one_weighting = (double)of_best > ONE_WEIGHTING_SHARE * (double)drawn;
    for (size_t i = 0; is_one_weighting && i < count; i++)
        found->matched[i] = dvec3_dot(found->weighted[i], measured_normal(m, i)) > least_cosine;
}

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

static vertex_estimates estimate_normals(const measured_mesh *m) {
    const model_mesh *part = m->part;
    const indexed_triangles triangles = {
        part->indices, part->triangle_count, part->vertex_count, {(const float *)part->positions, 3}};
    fans round = fans_find(&triangles, DMAT3_IDENTITY, join_smooth_vertices(m));
    vertex_estimates found = {NEW(dvec3, part->vertex_count), NEW(bool, part->vertex_count),
                              NEW(bool, part->vertex_count), topology_find_borders(&m->links)};
    try_weightings(m, &triangles, round.welds, &found);
    for (size_t i = 0; i < part->vertex_count; i++)
        found.open[i] = round.at[i].border;
    fans_free(&round);
    return found;
}

/* Zero where either has no direction, or they are opposite. */
static dvec3 lean_between(dvec3 from, dvec3 to) {
    const dvec3 lean = dvec3_scale(dvec3_normalize(dvec3_cross(from, to)), dvec3_angle(from, to));
    return dvec3_is_finite(lean) ? lean : (dvec3){0};
}

static bool is_judged(const measured_face *face) { return face->reliable && !face->bent; }

static double border_allowance(const measured_mesh *m, const vertex_estimates *estimates, size_t triangle) {
    const uint32_t *corners = &m->part->indices[3 * triangle];
    double turn = 0, share = 0;
    for (size_t k = 0; k < 3; k++) {
        if (estimates->on_border[m->links.point_of[corners[k]]])
            share += BORDER_LEAN_SHARE / 3;
        else if (estimates->open[corners[k]])
            share += HARD_EDGE_LEAN_SHARE / 3;
    }
    for (size_t k = 0; share > 0 && k < 3; k++)
        turn = fmax(turn, dvec3_angle(measured_normal(m, corners[k]), measured_normal(m, corners[(k + 1) % 3])));
    return share * turn;
}

static lean_sums measure_triangle(const measured_mesh *m, const vertex_estimates *estimates, size_t triangle) {
    lean_sums own = {.judged = 1};
    dvec3 from_weighting = {0}, normals = {0};
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const uint32_t vertex = m->part->indices[corner];
        const dvec3 normal = measured_normal(m, vertex);
        if (!dvec3_is_finite(normal))
            return (lean_sums){0};
        normals = dvec3_add(normals, normal);
        if (estimates->matched[vertex])
            continue;
        const dvec3 lean = lean_between(estimates->weighted[vertex], normal);
        from_weighting = dvec3_add_scaled(from_weighting, lean, 1.0 / 3);
        own.size[FROM_WEIGHTING] += (float)(dvec3_length(lean) / 3);
        own.unmatched += 1.0f / 3;
    }
    const dvec3 from_face = dvec3_scale(lean_between(measured_face_normal(m, triangle), normals), own.unmatched);
    dvec3_store(own.lean[FROM_WEIGHTING], from_weighting);
    dvec3_store(own.lean[FROM_FACE], from_face);
    own.size[FROM_FACE] = (float)dvec3_length(from_face);
    if (own.unmatched > 0.9f && own.size[FROM_FACE] >= border_allowance(m, estimates, triangle))
        own.inside = 1;
    return own;
}

static void add_sums(lean_sums *total, const lean_sums *more, float weight) {
    total->judged += weight * more->judged;
    total->inside += weight * more->inside;
    total->unmatched += weight * more->unmatched;
    for (size_t kind = 0; kind < LEAN_KINDS; kind++) {
        total->size[kind] += weight * more->size[kind];
        for (size_t k = 0; k < 3; k++)
            total->lean[kind][k] += weight * more->lean[kind][k];
    }
}

/* Each point takes the mean of its triangles, and then each triangle that of its points. */
static void average_with_neighbours(const measured_mesh *m, lean_sums *triangles) {
    const topology *links = &m->links;
    lean_sums *points = NEW(lean_sums, links->point_count);
    for (int pass = 0; pass < LEAN_PASSES; pass++) {
        for (size_t point = 0; point < links->point_count; point++) {
            const uint32_t begin = links->fans.first[point], end = links->fans.first[point + 1];
            points[point] = (lean_sums){0};
            for (uint32_t i = begin; i < end; i++)
                add_sums(&points[point], &triangles[links->fans.corners[i] / 3], 1 / (float)(end - begin));
        }
        memset(triangles, 0, m->part->triangle_count * sizeof *triangles);
        for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++)
            add_sums(&triangles[corner / 3], &points[topology_point(links, corner)], 1.0f / 3);
    }
    free(points);
}

/* A quad that is twisted has triangles that lie sideways to right normals, but its weighted normal does not. */
static bool is_plainly_wrong(const lean_sums *own, face_facing facing, double allowance) {
    return own->unmatched > 0.5f &&
           (facing == FACING_AGAINST ||
            (facing == FACING_SIDEWAYS && own->size[FROM_WEIGHTING] > SIDEWAYS_DEGREES + allowance));
}

/* On a smooth surface an edge is square to the mean of the normals at its ends, however coarse the mesh. */
static bool misses_bump(const measured_mesh *m, size_t triangle) {
    bool misses = false;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const size_t next = corner_next(corner);
        const dvec3 a = measured_normal(m, m->part->indices[corner]), b = measured_normal(m, m->part->indices[next]);
        const dvec3 edge = dvec3_sub(measured_position(m, next), measured_position(m, corner));
        misses |= fabs(90 - dvec3_angle(edge, dvec3_add(a, b))) >
                  DEVIATION_LEAST_DEGREES + BUMP_TURN_SHARE * dvec3_angle(a, b);
    }
    return misses;
}

/* Whether the normals turn far less along the edges than those of their weighting do. */
static bool are_smoother_than_faces(const measured_mesh *m, const vertex_estimates *estimates) {
    double stored = 0, weighted = 0;
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const uint32_t a = m->part->indices[corner], b = m->part->indices[corner_next(corner)];
        const double own = dvec3_distance(measured_normal(m, a), measured_normal(m, b));
        const double other = dvec3_distance(estimates->weighted[a], estimates->weighted[b]);
        if (is_judged(&m->faces[corner / 3]) && isfinite(own + other)) {
            stored += own * own;
            weighted += other * other;
        }
    }
    return stored < SMOOTHER_SHARE * weighted;
}

static triangle_lean judge_triangle(const lean_sums *near, bool is_unmatched, double allowance) {
    double mean[LEAN_KINDS], noise = INFINITY;
    bool is_coherent = false;
    for (size_t kind = 0; kind < LEAN_KINDS; kind++) {
        const double length = dvec3_length(dvec3_load(near->lean[kind]));
        mean[kind] = length / near->unmatched;
        is_coherent |= length > LEAST_LEAN_COHERENCE * near->size[kind];
        noise = fmin(noise, near->size[kind] / near->judged);
    }
    const double least = LEAST_LEAN_DEGREES + allowance, lean = fmin(mean[FROM_WEIGHTING], mean[FROM_FACE]);
    const bool leans = is_unmatched && is_coherent && lean > least && near->inside > LEAST_LEAN_SUPPORT * near->judged;
    /* A lean that is added to noise of this size has a coherence of lean / hypot(lean, noise). */
    const double lean_to_cohere = noise * LEAST_LEAN_COHERENCE / sqrt(1 - LEAST_LEAN_COHERENCE * LEAST_LEAN_COHERENCE);
    return (triangle_lean){.leans = leans, .limit = (float)fmax(least + 2 * WEIGHTING_MATCH_DEGREES, lean_to_cohere)};
}

triangle_lean *leaning_normals_measure(const measured_mesh *m, const bool *excused) {
    const size_t count = m->part->triangle_count;
    vertex_estimates estimates = estimate_normals(m);
    for (size_t i = 0; i < m->part->vertex_count; i++)
        estimates.matched[i] |= excused[i];
    lean_sums *sums = NEW(lean_sums, count);
    triangle_lean *leans = NEW(triangle_lean, count);
    bool *is_unmatched = NEW(bool, count), any_unmatched = false;
    for (size_t t = 0; t < count; t++) {
        if (is_judged(&m->faces[t]))
            sums[t] = measure_triangle(m, &estimates, t);
        const double allowance = sums[t].unmatched > 0 ? border_allowance(m, &estimates, t) : 0;
        leans[t] = (triangle_lean){.leans = is_plainly_wrong(&sums[t], m->faces[t].facing, allowance),
                                   .limit = m->faces[t].bent ? 180 : NAN};
        is_unmatched[t] = sums[t].unmatched > 0.5f;
        any_unmatched |= is_unmatched[t];
    }
    const bool are_too_smooth = any_unmatched && are_smoother_than_faces(m, &estimates);
    if (any_unmatched)
        average_with_neighbours(m, sums);
    for (size_t t = 0; t < count; t++) {
        if (!is_judged(&m->faces[t]))
            continue;
        const triangle_lean in_patch = judge_triangle(&sums[t], is_unmatched[t], border_allowance(m, &estimates, t));
        leans[t].leans |= in_patch.leans;
        leans[t].limit = in_patch.limit;
        leans[t].misses_bump = are_too_smooth && is_unmatched[t] && misses_bump(m, t);
    }
    free(is_unmatched);
    free(sums);
    free(estimates.weighted);
    free(estimates.matched);
    free(estimates.open);
    free(estimates.on_border);
    return leans;
}
