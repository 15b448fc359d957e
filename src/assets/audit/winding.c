/* connected_pieces.c has marked the faces that are wound against their piece. Here it is decided whether that is
 * clearly a fault: it is not where most of them fold back on their neighbours, as in a scan, or where two sheets only
 * touch. A closed piece with a negative volume is inside out, unless another piece encloses it, for then it is a
 * hollow. */
#include "assets/audit/winding.h"

#include <stdlib.h>

#include "assets/audit/connected_pieces.h"

/* Pieces against which each inward one is tried, to see whether it is a hollow in them. */
enum { MOST_ENCLOSERS = 2000 };

/* Between a flipped face and its neighbour: put right, they would meet in a wedge of under 25°. */
#define FOLD_COSINE 0.9

/* Two sheets that merely touch at an angle, as a wall does a floor, need not face alike. */
static bool is_one_surface(const audited_mesh *job, const mesh_piece *piece) {
    size_t rim = 0, contact = 0, smooth = 0;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        for (size_t edge = 3 * t; job->faces[t].turned && edge < 3 * t + 3; edge++) {
            if (!pieces_are_joined(job, edge)) {
                rim++;
            } else if (!topology_agrees(&job->links, edge)) {
                contact++;
                smooth +=
                    dvec3_dot(audited_mesh_face(job, t), audited_mesh_face(job, job->links.across[edge] / 3)) < -0.7;
            }
        }
    }
    return contact > rim || 2 * smooth >= contact;
}

/* Scans and decimation leave faces that fold back on their neighbours, and have no side that is clearly the outside. */
static bool is_tangled(const audited_mesh *job, size_t triangle) {
    for (size_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        size_t other = job->links.across[edge] / 3;
        if (pieces_are_joined(job, edge) && !job->faces[other].turned &&
            dvec3_dot(audited_mesh_face(job, triangle), audited_mesh_face(job, other)) > FOLD_COSINE)
            return true;
    }
    return job->faces[triangle].facing == FACING_SIDEWAYS;
}

static void classify_turned(const audited_mesh *job, const mesh_piece *piece, uint8_t *sides) {
    size_t turned = 0, tangled = 0;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        turned += job->faces[t].turned && job->faces[t].reliable;
        tangled += job->faces[t].turned && job->faces[t].reliable && is_tangled(job, t);
    }
    bool clearly = turned > 2 * tangled && (!piece->rim || is_one_surface(job, piece));
    for (size_t i = 0; i < piece->count && !piece->one_sided; i++)
        sides[piece->triangles[i]] = (uint8_t)(SIDE_KNOWN | (job->faces[piece->triangles[i]].turned ? SIDE_TURNED : 0) |
                                               (clearly ? SIDE_CLEARLY : 0) | (piece->rim ? 0 : SIDE_CLOSED));
}

typedef struct {
    const mesh_piece *piece;
    dvec3 low, high;
} solid;

typedef LIST(solid) solid_list;

static solid solid_of(const audited_mesh *job, const mesh_piece *piece) {
    dvec3 start = audited_mesh_position(job, 3 * (size_t)piece->triangles[0]);
    solid body = {piece, start, start};
    for (size_t i = 0; i < 3 * (size_t)piece->count; i++) {
        dvec3 position = audited_mesh_position(job, 3 * (size_t)piece->triangles[i / 3] + i % 3);
        body.low = dvec3_min(body.low, position);
        body.high = dvec3_max(body.high, position);
    }
    return body;
}

/* By the solid angle that the piece fills round the point (Van Oosterom and Strackee, 1983). */
static bool encloses(const audited_mesh *job, const mesh_piece *piece, dvec3 point) {
    double half_angle = 0;
    for (size_t i = 0; i < piece->count; i++) {
        dvec3 p[3];
        audited_mesh_corners(job, piece->triangles[i], p);
        for (size_t c = 0; c < 3; c++)
            p[c] = dvec3_normalize(dvec3_sub(p[c], point));
        half_angle += atan2(dvec3_dot(p[0], dvec3_cross(p[1], p[2])),
                            1 + dvec3_dot(p[0], p[1]) + dvec3_dot(p[1], p[2]) + dvec3_dot(p[2], p[0]));
    }
    return !(fabs(half_angle) < M_PI);
}

static bool is_below(dvec3 a, dvec3 b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }

/* The inner wall of a hollow solid rightly faces inward. */
static bool is_hollow_of(const audited_mesh *job, const solid *inner, const solid_list *solids, size_t *budget) {
    for (size_t i = 0; i < solids->count && i < MOST_ENCLOSERS; i++) {
        const solid *outer = &solids->items[i];
        if (!is_below(outer->low, inner->low) || !is_below(inner->high, outer->high))
            continue;
        if (*budget < outer->piece->count)
            return true;
        *budget -= outer->piece->count;
        if (encloses(job, outer->piece, audited_mesh_position(job, 3 * (size_t)inner->piece->triangles[0])))
            return true;
    }
    return false;
}

/* One whose normals point outward is `normals-inverted` instead. */
static bool is_shaded_as_wound(const audited_mesh *job, const mesh_piece *piece) {
    size_t against = 0;
    for (size_t i = 0; i < piece->count; i++)
        against += job->faces[piece->triangles[i]].facing == FACING_AGAINST;
    return 2 * against < piece->count;
}

static void classify_inward(const audited_mesh *job, uint8_t *sides) {
    solid_list outward = {0}, inward = {0};
    for (const mesh_piece *piece = job->pieces.items; piece < job->pieces.items + job->pieces.count; piece++) {
        double volume = piece->rim ? 0 : piece_volume(job, piece);
        if (volume > 0)
            LIST_ADD(outward, solid_of(job, piece));
        else if (volume < 0 && is_shaded_as_wound(job, piece))
            LIST_ADD(inward, solid_of(job, piece));
    }
    size_t budget = 16 * job->part->triangle_count;
    for (const solid *body = inward.items; body < inward.items + inward.count; body++)
        for (size_t i = is_hollow_of(job, body, &outward, &budget) ? body->piece->count : 0; i < body->piece->count;
             i++)
            sides[body->piece->triangles[i]] |= SIDE_INWARD;
    free(outward.items);
    free(inward.items);
}

uint8_t *winding_classify(const audited_mesh *job) {
    uint8_t *sides = NEW(uint8_t, job->part->triangle_count);
    for (size_t i = 0; i < job->pieces.count; i++)
        classify_turned(job, &job->pieces.items[i], sides);
    classify_inward(job, sides);
    return sides;
}

void winding_check(const audited_mesh *job) {
    bool double_sided = job->part->material->double_sided, severe = false;
    uint8_t *own = winding_classify(job);
    fault_count flipped = {0}, inward = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        unsigned side = job->sides && job->sides[t] & SIDE_KNOWN ? job->sides[t] : own[t];
        if (side & SIDE_INWARD)
            audited_mesh_mark(job, FINDING_INSIDE_OUT, t, 180, &inward);
        if (!(side & SIDE_TURNED) || !job->faces[t].reliable || job->faces[t].bent ||
            job->marks->triangles[t] >> FINDING_NORMALS_INVERTED & 1)
            continue;
        audited_mesh_mark(job, FINDING_FACES_FLIPPED, t, 180, &flipped);
        severe |= side & SIDE_CLEARLY && (side & SIDE_CLOSED || !double_sided);
    }
    free(own);
    if (flipped.count)
        audited_mesh_report(
            job,
            (finding){FINDING_FACES_FLIPPED, severe ? SEVERITY_ERROR : SEVERITY_WARNING, flipped.count, .degrees = 180},
            "The winding of %s runs against the rest of their surface%s.", audited_mesh_triangles(job, flipped.count),
            double_sided ? ", which only its double-sided material hides"
                         : ", so they vanish when back faces are culled");
    if (inward.count)
        audited_mesh_report(job, (finding){FINDING_INSIDE_OUT, SEVERITY_WARNING, inward.count, .degrees = 180},
                            "A closed surface faces inward, with %s.", audited_mesh_triangles(job, inward.count));
}
