#include "audit/cards.h"

/* The share of the cards' normals that must follow the pattern. */
#define MOST_NORMALS 0.85

/* Triangles in the two sides of a card. */
enum { MOST_FOLDED = 256 };

typedef struct {
    size_t cards, corners;
    size_t along_y, along_z, outward; /* corners whose normals point so */
    dvec3 centre, first_face;
    bool crossed; /* not all the cards are parallel */
} card_census;

/* Up to four quads each way, or a strip of any length. A fold is the edge of a card that has a back of its own. */
static bool is_card(const inspection *job, const mesh_piece *piece) {
    size_t rim = piece->rim;
    for (size_t i = 0; piece->count <= MOST_FOLDED && 2 * rim < piece->count && i < 3 * (size_t)piece->count; i++) {
        size_t t = piece->triangles[i / 3];
        uint32_t other = job->links.across[3 * t + i % 3];
        rim += other < EDGE_CROWDED && topology_agrees(&job->links, other) &&
               dvec3_dot(inspection_face(job, t), inspection_face(job, other / 3)) < -0.999;
    }
    return 2 * rim >= piece->count;
}

static void count_directions(const inspection *job, card_census *census) {
    for (size_t corner = 0; corner < 3 * job->part->triangle_count; corner++) {
        if (!job->faces[corner / 3].bent)
            continue;
        dvec3 normal = inspection_normal(job, job->part->indices[corner]);
        dvec3 radius = dvec3_normalize(dvec3_sub(inspection_position(job, corner), census->centre));
        census->along_y += normal.y > 0.3;
        census->along_z += normal.z > 0.3;
        census->outward += dvec3_dot(normal, radius) > 0.5;
    }
}

static void add_card(const inspection *job, const mesh_piece *piece, card_census *census) {
    dvec3 face = inspection_face(job, piece->triangles[0]);
    if (!job->faces[piece->triangles[0]].sound)
        face = census->first_face;
    else if (!census->cards++)
        census->first_face = face;
    census->crossed |= dvec3_length(dvec3_cross(face, census->first_face)) > 0.25;
    for (size_t i = 0; i < piece->count; i++) {
        size_t t = piece->triangles[i];
        job->faces[t].bent = job->faces[t].area > 0;
        for (size_t corner = 3 * t; job->faces[t].bent && corner < 3 * t + 3; corner++)
            census->centre =
                dvec3_add_scaled(census->centre, dvec3_sub(inspection_position(job, corner), census->centre),
                                 1 / (double)++census->corners);
    }
}

static bool are_bent_on_purpose(const inspection *job, card_census *census) {
    const model_material *material = job->part->material;
    if (material->cut_out)
        return true;
    count_directions(job, census);
    size_t enough = (size_t)(MOST_NORMALS * (double)census->corners);
    if (census->along_y > enough && (census->crossed || material->double_sided))
        return true;
    return census->crossed && (census->along_z > enough || (census->outward > enough && census->cards >= 4));
}

/* Cards whose normals are their faces' own have nothing to be excused for, and are judged like any other face. */
static bool has_bent_normals(const inspection *job) {
    size_t cards = 0, bent = 0;
    for (size_t corner = 0; corner < 3 * job->part->triangle_count; corner++) {
        if (!job->faces[corner / 3].bent)
            continue;
        dvec3 normal = inspection_normal(job, job->part->indices[corner]);
        cards++;
        bent += fabs(dvec3_dot(normal, inspection_face(job, corner / 3))) < 0.997;
    }
    return 10 * bent > cards;
}

void cards_find(const inspection *job) {
    card_census census = {0};
    for (size_t i = 0; job->part->normals && i < job->pieces.count; i++)
        if (is_card(job, &job->pieces.items[i]))
            add_card(job, &job->pieces.items[i], &census);
    if (!census.corners || (has_bent_normals(job) && are_bent_on_purpose(job, &census)))
        return;
    for (size_t t = 0; t < job->part->triangle_count; t++)
        job->faces[t].bent = false;
}
