/* A card is a connected piece with at least one open edge for every two triangles, such as a quad or a strip. The cards
 * of a mesh are taken together. Their normals count as bent on purpose if enough of them leave their faces, and
 * either the material is cut out by its alpha or most of the normals follow one pattern: all upward, or all away from
 * the cards' centre. */
#include "geometry/consistency/foliage_cards.h"

#include "base/thresholds/consistency.h"

/* The share of the cards' normals that must follow the pattern. */
#define MOST_NORMALS 0.85

/* A normal follows the pattern within about 70° of up, since blades lean, or within 60° of the way from the centre. */
#define LEAST_UPWARD_COSINE 0.3
#define LEAST_OUTWARD_COSINE 0.5

/* Triangles in the two sides of a card. */
enum { MOST_FOLDED = 256 };

typedef struct {
    size_t cards, faces;
    dvec3 first_face;
    bool crossed; /* not all the cards are parallel */
} card_counts;

/* Up to four quads each way, or a strip of any length. A fold is the edge of a card that has a back of its own. */
static bool is_card(const measured_mesh *m, const mesh_piece *piece) {
    size_t folds = 0;
    bool has_border = false;
    for (size_t i = 0; i < 3 * (size_t)piece->count; i++) {
        size_t t = piece->triangles[i / 3];
        uint32_t other = m->links.across[3 * t + i % 3];
        has_border |= other == EDGE_BORDER;
        folds += piece->count <= MOST_FOLDED && other < EDGE_CROWDED && topology_agrees(&m->links, other) &&
                 dvec3_dot(measured_face_normal(m, t), measured_face_normal(m, other / 3)) < -0.999;
    }
    /* Copies of a solid that lie in one place, as in a batch, have only edges that are shared too often. */
    return (has_border || folds) && 2 * (piece->rim + folds) >= piece->count;
}

/* The share of the cards' normals that point somewhat along `up`. */
static double share_upward(const measured_mesh *m, dvec3 up) {
    double corners = 0, upward = 0;
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const bool is_card = m->faces[corner / 3].bent;
        corners += is_card;
        upward += is_card && dvec3_dot(measured_normal(m, m->part->indices[corner]), up) > LEAST_UPWARD_COSINE;
    }
    return upward / corners;
}

/* And the share that point away from their centre. */
static double share_outward(const measured_mesh *m) {
    dvec3 centre = {0};
    double corners = 0, outward = 0;
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++)
        if (m->faces[corner / 3].bent)
            centre = dvec3_add_scaled(centre, dvec3_sub(measured_position(m, corner), centre), 1 / ++corners);
    for (size_t corner = 0; corner < 3 * m->part->triangle_count; corner++) {
        const dvec3 radius = dvec3_normalize(dvec3_sub(measured_position(m, corner), centre));
        outward += m->faces[corner / 3].bent &&
                   dvec3_dot(measured_normal(m, m->part->indices[corner]), radius) > LEAST_OUTWARD_COSINE;
    }
    return outward / corners;
}

bool foliage_cards_lean_as_usual(const measured_mesh *m, dvec3 up) {
    return share_upward(m, up) > 0.5 || share_outward(m) > 0.5;
}

static void add_card(const measured_mesh *m, const mesh_piece *piece, card_counts *counts) {
    dvec3 face = measured_face_normal(m, piece->triangles[0]);
    if (!m->faces[piece->triangles[0]].reliable)
        face = counts->first_face;
    else if (!counts->cards++)
        counts->first_face = face;
    counts->crossed |= dvec3_length(dvec3_cross(face, counts->first_face)) > 0.25;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        m->faces[t].bent = m->faces[t].area > 0;
        counts->faces += m->faces[t].bent;
    }
}

static bool are_bent_on_purpose(const measured_mesh *m, const card_counts *counts) {
    const model_material *material = m->part->material;
    if (material->cut_out && (counts->crossed || material->double_sided))
        return true;
    if (share_upward(m, (dvec3){0, 1, 0}) > MOST_NORMALS && (counts->crossed || material->double_sided))
        return true;
    return counts->crossed && (share_upward(m, (dvec3){0, 0, 1}) > MOST_NORMALS ||
                               (share_outward(m) > MOST_NORMALS && counts->cards >= 4));
}

/* Cards whose normals are their faces' own have nothing to be excused for, and are judged like any other face. */
static bool has_bent_normals(const measured_mesh *m) {
    const double least = m->part->material->cut_out ? LEAST_LEAN_DEGREES : LEAST_FOLIAGE_BEND_DEGREES;
    size_t cards = 0, bent = 0;
    for (size_t t = 0; t < m->part->triangle_count; t++) {
        if (!m->faces[t].bent)
            continue;
        dvec3 normals = {0};
        for (size_t corner = 3 * t; corner < 3 * t + 3; corner++)
            normals = dvec3_add(normals, measured_normal(m, m->part->indices[corner]));
        cards++;
        bent += fabs(90 - dvec3_angle(normals, measured_face_normal(m, t))) < 90 - least;
    }
    return (m->part->material->cut_out ? 10 : 3) * bent > cards;
}

void foliage_cards_find(const measured_mesh *m) {
    card_counts counts = {0};
    for (size_t i = 0; m->part->normals && i < m->pieces.count; i++)
        if (is_card(m, &m->pieces.items[i]))
            add_card(m, &m->pieces.items[i], &counts);
    if (!counts.faces || (has_bent_normals(m) && are_bent_on_purpose(m, &counts)))
        return;
    for (size_t t = 0; t < m->part->triangle_count; t++)
        m->faces[t].bent = false;
}
