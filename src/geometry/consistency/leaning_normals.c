/* Right normals come about in two ways. They are a weighted mean of the faces round them, or they are those of a smooth
 * surface, and then a triangle's three are on average its face's. So each triangle gets two leans: from the weighting
 * that the mesh uses most to its normals, and from its face to their mean. A lean is a vector along the axis of the
 * turn, as long as its angle.
 *
 * Normals that match a recipe are right, and take no part. The leans of the others are averaged with their
 * neighbours'. Noise, bevels and coarse sampling lean now one way and now the other, and cancel. A patch is a fault if
 * both of its mean leans are large, and in one of them the triangles agree. It must also have an inside, for a single
 * row of normals may have been edited, or have lost the faces beyond it. If the whole mesh leans one way, all of it is
 * such a patch, however coarse it is. */
#include "geometry/consistency/leaning_normals.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/consistency.h"

enum { FROM_WEIGHTING, FROM_FACE, LEAN_KINDS };

/* What is averaged over the mesh. The leans and their sizes are multiplied by `unmatched`. */
typedef struct {
    float judged;    /* 1 for a triangle that can be judged */
    float unmatched; /* the share of its normals that match no recipe */
    float inside;    /* 1 if none of them matches, and coarse sampling does not account for that */
    float lean[LEAN_KINDS][3], size[LEAN_KINDS];
} lean_sums;

/* Zero where either has no direction, or they are opposite. */
static dvec3 lean_between(dvec3 from, dvec3 to) {
    const dvec3 lean = dvec3_scale(dvec3_normalize(dvec3_cross(from, to)), dvec3_angle(from, to));
    return dvec3_is_finite(lean) ? lean : (dvec3){0};
}

/* A surface that turns within a triangle may do so all at one end, which accounts for a lean of some share of the turn
 * between its normals. Faces beyond a border account for more, but only of the turn in the direction of the `lean`. */
static double sampling_allowance(const measured_mesh *m, const bool *on_border, size_t triangle, dvec3 lean) {
    const uint32_t *corners = &m->part->indices[3 * triangle];
    double turn = 0, turn_with_lean = 0, border_share = 0;
    for (size_t k = 0; k < 3; k++) {
        const dvec3 on_edge = lean_between(measured_normal(m, corners[k]), measured_normal(m, corners[(k + 1) % 3]));
        turn = fmax(turn, dvec3_length(on_edge));
        turn_with_lean = fmax(turn_with_lean, fabs(dvec3_dot(on_edge, dvec3_normalize(lean))));
        if (on_border[m->links.point_of[corners[k]]])
            border_share += BORDER_LEAN_SHARE / 3;
    }
    return fmax(SAMPLING_LEAN_SHARE * turn, border_share * turn_with_lean);
}

static lean_sums measure_triangle(const measured_mesh *m, const recipe_fit *fits, size_t triangle) {
    lean_sums own = {.judged = 1};
    dvec3 from_weighting = {0}, normals = {0};
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const uint32_t vertex = m->part->indices[corner];
        const dvec3 normal = measured_normal(m, vertex);
        if (!dvec3_is_finite(normal))
            return (lean_sums){0};
        normals = dvec3_add(normals, normal);
        if (fits[vertex].matched)
            continue;
        const dvec3 lean = lean_between(fits[vertex].usual, normal);
        from_weighting = dvec3_add_scaled(from_weighting, lean, 1.0 / 3);
        own.size[FROM_WEIGHTING] += (float)(dvec3_length(lean) / 3);
        own.unmatched += 1.0f / 3;
    }
    if (own.unmatched == 0)
        return own;
    const dvec3 from_face = dvec3_scale(lean_between(measured_face_normal(m, triangle), normals), own.unmatched);
    dvec3_store(own.lean[FROM_WEIGHTING], from_weighting);
    dvec3_store(own.lean[FROM_FACE], from_face);
    own.size[FROM_FACE] = (float)dvec3_length(from_face);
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

static bool is_in_leaning_patch(const lean_sums *near, double allowance) {
    double lean = INFINITY;
    bool is_coherent = false;
    for (size_t kind = 0; kind < LEAN_KINDS; kind++) {
        const double length = dvec3_length(dvec3_load(near->lean[kind]));
        lean = fmin(lean, length / near->unmatched);
        is_coherent |= length > LEAST_LEAN_COHERENCE * near->size[kind];
    }
    return is_coherent && lean > LEAST_LEAN_DEGREES + allowance && near->inside > LEAST_LEAN_SUPPORT * near->judged;
}

/* Coarse sampling leans the normals of a whole mesh now one way and now the other, so this needs no allowance. */
static bool all_lean_alike(const measured_mesh *m, const recipe_fit *fits, const bool *on_border) {
    dvec3 sum = {0};
    double sizes = 0, count = 0, leaning = 0;
    for (size_t i = 0; i < m->part->vertex_count; i++) {
        if (isnan(fits[i].off_nearest) || on_border[m->links.point_of[i]])
            continue;
        sum = dvec3_add(sum, lean_between(fits[i].usual, measured_normal(m, i)));
        sizes += (double)fits[i].off_usual;
        count++;
        leaning += (double)fits[i].off_usual > LEAST_LEAN_DEGREES;
    }
    return count >= FEWEST_LEANING && leaning > WHOLE_LEAN_SHARE * count &&
           dvec3_length(sum) > LEAST_LEAN_DEGREES * count && dvec3_length(sum) > LEAST_GROUP_COHERENCE * sizes;
}

bool *leaning_normals_find(const measured_mesh *m, const recipe_fit *fits) {
    const size_t count = m->part->triangle_count;
    bool *leans = NEW(bool, count), *is_unmatched = NEW(bool, count), any_unmatched = false;
    bool *on_border = topology_find_borders(&m->links);
    lean_sums *sums = NEW(lean_sums, count);
    for (size_t t = 0; t < count; t++) {
        if (measured_face_is_judged(&m->faces[t]))
            sums[t] = measure_triangle(m, fits, t);
        is_unmatched[t] = sums[t].unmatched > 0.5f;
        if (!is_unmatched[t])
            continue;
        const double allowance = sampling_allowance(m, on_border, t, dvec3_load(sums[t].lean[FROM_FACE]));
        if (sums[t].unmatched > 0.9f && sums[t].size[FROM_FACE] >= allowance)
            sums[t].inside = 1;
        leans[t] = is_plainly_wrong(&sums[t], m->faces[t].facing, allowance);
        any_unmatched = true;
    }
    if (any_unmatched)
        average_with_neighbours(m, sums);
    const bool all_lean = any_unmatched && all_lean_alike(m, fits, on_border);
    for (size_t t = 0; t < count; t++) {
        if (!is_unmatched[t])
            continue;
        const double allowance = sampling_allowance(m, on_border, t, dvec3_load(sums[t].lean[FROM_FACE]));
        leans[t] |= all_lean || is_in_leaning_patch(&sums[t], allowance);
    }
    free(sums);
    free(on_border);
    free(is_unmatched);
    return leans;
}
