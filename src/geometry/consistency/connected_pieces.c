/* Each piece is found by a flood fill across its edges. Two faces are wound alike when they run along their shared edge
 * in opposite directions, so the fill also splits the piece into faces that are wound like the first and faces that are
 * not. Which of the two sets is right is decided by the stored normals if they agree, else by the volume that the piece
 * encloses, and else by area. */
#include "geometry/consistency/connected_pieces.h"

#include <stdlib.h>

/* Of the cube of a piece's size. Two sheets back to back enclose only rounding. */
#define LEAST_VOLUME 1e-5

/* An open piece that holds more than this round its middle has as good as an inside. A hemisphere holds 0.1. */
#define BOWL_VOLUME 0.03

/* A closed piece with this much of its area facing inward is a room with faults, and otherwise a solid with faults. */
#define ROOM_SHARE 0.75

/* With the two sides this even, as in a flat thing whose base is flipped, any volume at all tells more than area. */
#define EVEN_SHARE 0.6

static face_facing facing_of(const measured_mesh *m, size_t triangle) {
    dvec3 face = measured_face_normal(m, triangle), sum = {0, 0, 0};
    bool all_behind = true;
    for (size_t c = 0; c < 3; c++) {
        dvec3 normal = measured_normal(m, m->part->indices[3 * triangle + c]);
        sum = dvec3_add(sum, normal);
        all_behind &= dvec3_dot(normal, face) < 0;
    }
    double cosine = dvec3_dot(dvec3_normalize(sum), face);
    if (!m->faces[triangle].reliable || !isfinite(cosine))
        return FACING_UNKNOWN;
    return cosine > 0.5 ? FACING_WITH : cosine > -0.5 || !all_behind ? FACING_SIDEWAYS : FACING_AGAINST;
}

bool pieces_are_joined(const measured_mesh *m, size_t edge) {
    uint32_t other = m->links.across[edge];
    return other < EDGE_CROWDED &&
           (topology_agrees(&m->links, edge) ||
            dvec3_dot(measured_face_normal(m, edge / 3), measured_face_normal(m, other / 3)) < 0.99);
}

/* Marks as turned the faces that are wound against `seed`. Returns false for a one-sided surface. */
static bool flood(measured_mesh *m, uint32_t seed, bool *reached, mesh_piece *piece) {
    bool orientable = true;
    reached[seed] = true;
    piece->triangles[piece->count++] = seed;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        for (size_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            if (!pieces_are_joined(m, edge)) {
                piece->rim++;
                continue;
            }
            uint32_t other = m->links.across[edge] / 3;
            bool turned = m->faces[t].turned == topology_agrees(&m->links, edge);
            if (!reached[other]) {
                reached[other] = true;
                m->faces[other].turned = turned;
                piece->triangles[piece->count++] = other;
            }
            orientable &= m->faces[other].turned == turned;
        }
    }
    return orientable;
}

/* Round its middle; 0 when that is less than `least` of the cube of its size. */
static double volume_over(const measured_mesh *m, const mesh_piece *piece, double least) {
    dvec3 middle = {0, 0, 0};
    double volume = 0, area = 0;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        for (size_t c = 0; c < 3; c++)
            middle = dvec3_add_scaled(middle, measured_position(m, 3 * t + c), (double)m->faces[t].area / 3);
        area += (double)m->faces[t].area;
    }
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        dvec3 from_middle = dvec3_add_scaled(measured_position(m, 3 * t), middle, -1 / area);
        volume += dvec3_dot(from_middle, measured_face_normal(m, t)) * (double)m->faces[t].area /
                  (m->faces[t].turned ? -3 : 3);
    }
    return fabs(volume) > least * area * sqrt(area) ? volume : 0;
}

double piece_volume(const measured_mesh *m, const mesh_piece *piece) {
    return volume_over(m, piece, piece->rim ? BOWL_VOLUME : LEAST_VOLUME);
}

/* Whether the faces now marked as turned are in fact the right ones. */
static bool is_marked_backwards(const measured_mesh *m, const mesh_piece *piece) {
    double area[2] = {0}, shaded[2] = {0};
    for (size_t i = 0; i < piece->count; i++) {
        const measured_face *face = &m->faces[piece->triangles[i]];
        area[face->turned] += (double)face->area;
        if (face->facing == FACING_WITH || face->facing == FACING_AGAINST)
            shaded[face->turned == (face->facing == FACING_WITH)] += (double)face->area;
    }
    if (area[0] == 0 || area[1] == 0)
        return area[1] > 0;
    /* Normals that all point to one side of the surface have outlasted the damage to its winding. */
    if (fmin(shaded[0], shaded[1]) < 0.1 * fmin(area[0], area[1]) && shaded[0] != shaded[1])
        return shaded[1] > shaded[0];
    double share = fmax(area[0], area[1]) / (area[0] + area[1]);
    double volume = share < EVEN_SHARE   ? volume_over(m, piece, LEAST_VOLUME)
                    : share < ROOM_SHARE ? piece_volume(m, piece)
                                         : 0;
    return volume != 0 ? volume < 0 : area[1] > area[0];
}

void pieces_find(measured_mesh *m) {
    size_t count = m->part->triangle_count;
    for (size_t t = 0; m->part->normals && t < count; t++)
        m->faces[t].facing = (uint8_t)facing_of(m, t);
    bool *reached = NEW(bool, count);
    uint32_t *next = m->by_piece = NEW(uint32_t, count);
    for (uint32_t seed = 0; seed < count; seed++) {
        if (reached[seed])
            continue;
        mesh_piece piece = {.triangles = next};
        bool orientable = flood(m, seed, reached, &piece);
        bool backwards = orientable && is_marked_backwards(m, &piece);
        for (size_t i = 0; (backwards || !orientable) && i < piece.count; i++)
            m->faces[piece.triangles[i]].turned = orientable && !m->faces[piece.triangles[i]].turned;
        piece.rim += piece.one_sided = !orientable;
        next += piece.count;
        LIST_ADD(m->pieces, piece);
    }
    free(reached);
}
