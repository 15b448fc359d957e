/* connected_pieces.c has marked the faces that are wound against their piece. Here it is decided whether that is
 * clearly a fault: it is not where most of them fold back on their neighbours, as in a scan, where two sheets only
 * touch, or inside a solid. A closed piece with a negative volume is inside out, unless another piece encloses it, for
 * then it is a hollow. A lone face that disagrees with all round it is at fault whatever the rest of its piece is like.
 */
#include "geometry/consistency/face_sides.h"

#include <stdlib.h>

#include "geometry/consistency/connected_pieces.h"

/* Pieces against which each inward one is tried, to see whether it is a hollow in them. */
enum { MOST_ENCLOSERS = 2000 };

/* Pairs of triangles, to see whether turned faces lie inside a solid: under half a second. */
enum { MOST_BURIAL_TESTS = 2000000 };

/* Between a flipped face and its neighbour: put right, they would meet in a wedge of under 25°. */
#define FOLD_COSINE 0.9

/* With this much of a flat piece wound the other way, either part could be the wrong one. */
#define TIED_SHARE 0.4

/* Put right, they would meet at under 45°. */
#define SMOOTH_COSINE (-0.7)

static double cosine_across(const measured_mesh *m, size_t edge) {
    return dvec3_dot(measured_face_normal(m, edge / 3), measured_face_normal(m, m->links.across[edge] / 3));
}

/* Two sheets that merely touch at an angle, as a wall does a floor, need not face alike. */
static bool is_one_surface(const measured_mesh *m, const mesh_piece *piece) {
    size_t rim = 0, contact = 0, smooth = 0;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        for (size_t edge = 3 * t; m->faces[t].turned && edge < 3 * t + 3; edge++) {
            if (!pieces_are_joined(m, edge)) {
                rim++;
            } else if (!topology_agrees(&m->links, edge)) {
                contact++;
                smooth += cosine_across(m, edge) < SMOOTH_COSINE;
            }
        }
    }
    return contact > rim || 2 * smooth >= contact;
}

/* Scans and decimation leave faces that fold back on their neighbours, and have no side that is clearly the outside. */
static bool is_tangled(const measured_mesh *m, size_t triangle) {
    for (size_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
        if (pieces_are_joined(m, edge) && !m->faces[m->links.across[edge] / 3].turned &&
            cosine_across(m, edge) > FOLD_COSINE)
            return true;
    return m->faces[triangle].facing == FACING_SIDEWAYS;
}

/* An open piece whose normals follow their faces has only its area to show which side is the front. That says nothing
 * if the piece is flat and the two parts are about equal, or if the smaller part has twice as many faces. */
static bool is_tied(const measured_mesh *m, const mesh_piece *piece) {
    const measured_face *first = &m->faces[piece->triangles[0]];
    double areas[2] = {0};
    size_t counts[2] = {0};
    bool is_flat = true;
    for (size_t i = 0; i < piece->count; i++) {
        const measured_face *face = &m->faces[piece->triangles[i]];
        const double along = dvec3_dot(dvec3_load(face->normal), dvec3_load(first->normal));
        if (face->facing == FACING_AGAINST)
            return false;
        is_flat &= !(face->area > 0) || (face->turned == first->turned ? along : -along) > FOLD_COSINE;
        areas[face->turned] += (double)face->area;
        counts[face->turned] += face->area > 0;
    }
    return (is_flat && areas[true] > TIED_SHARE * (areas[false] + areas[true])) ||
           (piece->rim && counts[true] >= 2 * counts[false]);
}

/* The signed share of all directions from the point that the triangle fills (Van Oosterom and Strackee, 1983). */
static double solid_share(const measured_mesh *m, size_t triangle, dvec3 point) {
    dvec3 p[3];
    measured_corners(m, triangle, p);
    for (size_t c = 0; c < 3; c++)
        p[c] = dvec3_normalize(dvec3_sub(p[c], point));
    const double volume = dvec3_dot(p[0], dvec3_cross(p[1], p[2]));
    const double spread = 1 + dvec3_dot(p[0], p[1]) + dvec3_dot(p[1], p[2]) + dvec3_dot(p[2], p[0]);
    const bool holds_point = fabs(volume) < 1e-5 && spread < 1e-5; /* and rounding would choose its side */
    return holds_point ? 0 : atan2(volume, spread) / (2 * M_PI);
}

/* From a face on the outside of a solid the other faces fill half of all directions, and from one inside it all. */
static bool is_point_buried(const measured_mesh *m, dvec3 point) {
    double filled = 0;
    for (size_t t = 0; t < m->part->triangle_count; t++)
        if (!m->faces[t].turned && m->faces[t].area > 0)
            filled += solid_share(m, t, point);
    return fabs(filled - 1) < 0.25;
}

/* At its middle and near each corner, since a house hides only the middle of the ground that it stands on. `budget` is
 * in triangles. */
static bool is_buried(const measured_mesh *m, size_t triangle, size_t *budget) {
    if (*budget < m->part->triangle_count)
        return false;
    *budget -= m->part->triangle_count;
    static const dvec3 places[] = {{1.0 / 3, 1.0 / 3, 1.0 / 3}, {0.8, 0.1, 0.1}, {0.1, 0.8, 0.1}, {0.1, 0.1, 0.8}};
    dvec3 p[3];
    measured_corners(m, triangle, p);
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (!is_point_buried(m, dmat3_apply((dmat3){p[0], p[1], p[2]}, places[i])))
            return false;
    return true;
}

/* Whether its turned faces are walls that were left inside a solid, where nobody sees them. */
static bool are_turned_faces_buried(const measured_mesh *m, const mesh_piece *piece, size_t *budget) {
    for (size_t i = 0; i < piece->count; i++) {
        const size_t t = piece->triangles[i];
        if (m->faces[t].turned && m->faces[t].reliable && !is_buried(m, t, budget))
            return false;
    }
    return true;
}

static int count_joined_edges(const measured_mesh *m, size_t triangle, bool agreeing) {
    int count = 0;
    for (size_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
        count += pieces_are_joined(m, edge) && topology_agrees(&m->links, edge) == agreeing;
    return count;
}

/* It agrees with none of its neighbours, and they agree with all their others. */
static bool is_reversed_alone(const measured_mesh *m, size_t triangle) {
    if (!m->faces[triangle].reliable || count_joined_edges(m, triangle, true) || is_tangled(m, triangle))
        return false;
    bool is_smooth = false;
    for (size_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        if (!pieces_are_joined(m, edge))
            continue;
        const size_t other = m->links.across[edge] / 3;
        if (count_joined_edges(m, other, false) > 1)
            return false;
        is_smooth |= cosine_across(m, edge) < SMOOTH_COSINE && count_joined_edges(m, other, true);
    }
    return is_smooth;
}

static void classify_turned(const measured_mesh *m, const mesh_piece *piece, uint8_t *sides, size_t *budget) {
    size_t turned = 0, tangled = 0;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        turned += m->faces[t].turned && m->faces[t].reliable;
        tangled += m->faces[t].turned && m->faces[t].reliable && is_tangled(m, t);
    }
    bool clearly =
        turned > 2 * tangled && (!piece->rim || is_one_surface(m, piece)) && !are_turned_faces_buried(m, piece, budget);
    const unsigned tied = turned && is_tied(m, piece) ? SIDE_TIED : 0;
    for (size_t i = 0; i < piece->count && !piece->one_sided; i++)
        sides[piece->triangles[i]] = (uint8_t)(SIDE_KNOWN | (m->faces[piece->triangles[i]].turned ? SIDE_TURNED : 0) |
                                               (clearly ? SIDE_CLEARLY : 0) | (piece->rim ? 0 : SIDE_CLOSED) | tied);
    for (size_t i = 0; i < piece->count && !clearly; i++) {
        const size_t t = piece->triangles[i];
        if ((piece->one_sided || m->faces[t].turned) && is_reversed_alone(m, t) && !is_buried(m, t, budget))
            sides[t] |= SIDE_KNOWN | SIDE_TURNED | SIDE_CLEARLY;
    }
}

typedef struct {
    const mesh_piece *piece;
    dvec3 low, high;
} solid;

typedef LIST(solid) solid_list;

static solid solid_of(const measured_mesh *m, const mesh_piece *piece) {
    dvec3 start = measured_position(m, 3 * (size_t)piece->triangles[0]);
    solid body = {piece, start, start};
    for (size_t i = 0; i < 3 * (size_t)piece->count; i++) {
        dvec3 position = measured_position(m, 3 * (size_t)piece->triangles[i / 3] + i % 3);
        body.low = dvec3_min(body.low, position);
        body.high = dvec3_max(body.high, position);
    }
    return body;
}

static bool encloses(const measured_mesh *m, const mesh_piece *piece, dvec3 point) {
    double turns = 0;
    for (size_t i = 0; i < piece->count; i++)
        turns += solid_share(m, piece->triangles[i], point);
    return !(fabs(turns) < 0.5);
}

static bool is_below(dvec3 a, dvec3 b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }

/* The inner wall of a hollow solid rightly faces inward. */
static bool is_hollow_of(const measured_mesh *m, const solid *inner, const solid_list *solids, size_t *budget) {
    for (size_t i = 0; i < solids->count && i < MOST_ENCLOSERS; i++) {
        const solid *outer = &solids->items[i];
        if (!is_below(outer->low, inner->low) || !is_below(inner->high, outer->high))
            continue;
        if (*budget < outer->piece->count)
            return true;
        *budget -= outer->piece->count;
        if (encloses(m, outer->piece, measured_position(m, 3 * (size_t)inner->piece->triangles[0])))
            return true;
    }
    return false;
}

/* One whose normals point outward is `normals-inverted` instead. */
static bool is_shaded_as_wound(const measured_mesh *m, const mesh_piece *piece) {
    size_t against = 0;
    for (size_t i = 0; i < piece->count; i++)
        against += m->faces[piece->triangles[i]].facing == FACING_AGAINST;
    return 2 * against < piece->count;
}

static void classify_inward(const measured_mesh *m, uint8_t *sides) {
    solid_list outward = {0}, inward = {0};
    for (const mesh_piece *piece = m->pieces.items; piece < m->pieces.items + m->pieces.count; piece++) {
        double volume = piece->rim ? 0 : piece_volume(m, piece);
        if (volume > 0)
            LIST_ADD(outward, solid_of(m, piece));
        else if (volume < 0 && is_shaded_as_wound(m, piece))
            LIST_ADD(inward, solid_of(m, piece));
    }
    size_t budget = 16 * m->part->triangle_count;
    for (const solid *body = inward.items; body < inward.items + inward.count; body++)
        for (size_t i = is_hollow_of(m, body, &outward, &budget) ? body->piece->count : 0; i < body->piece->count; i++)
            sides[body->piece->triangles[i]] |= SIDE_INWARD;
    free(outward.items);
    free(inward.items);
}

uint8_t *face_sides_classify(const measured_mesh *m) {
    uint8_t *sides = NEW(uint8_t, m->part->triangle_count);
    size_t budget = MOST_BURIAL_TESTS;
    for (size_t i = 0; i < m->pieces.count; i++)
        classify_turned(m, &m->pieces.items[i], sides, &budget);
    classify_inward(m, sides);
    return sides;
}
