/* Makes the faces of each piece, and their normals, face one way. */
#include <stdlib.h>

#include "audit/pieces.h"
#include "repair/mesh_mending.h"

#define WINDING_FINDINGS (1u << FINDING_NORMALS_INVERTED | 1u << FINDING_FACES_FLIPPED | 1u << FINDING_INSIDE_OUT)

typedef enum { FACE_KEPT, FACE_RESHADED, FACE_REVERSED } face_fate;

/* Where the normals oppose a whole piece, its winding stays, since that decides what is seen; unless it is inside out.
 */
static finding_set plan_piece(const mesh_mending *mending, const mesh_piece *piece, uint8_t *fates) {
    const inspection *look = &mending->look;
    finding_set wanted = look->marks->mesh & mending->grave & WINDING_FINDINGS, found = 0;
    size_t opposed = 0;
    for (size_t i = 0; i < piece->count; i++) {
        finding_set kinds = look->marks->triangles[piece->triangles[i]] & wanted;
        found |= kinds;
        opposed += kinds >> FINDING_NORMALS_INVERTED & 1 && !look->faces[piece->triangles[i]].turned;
    }
    bool mostly = 2 * opposed > piece->count;
    bool whole = found >> FINDING_INSIDE_OUT & 1 || (mostly && piece_volume(look, piece) < 0);
    for (size_t i = 0; found && i < piece->count; i++) {
        size_t t = piece->triangles[i];
        bool marked = mostly || look->marks->triangles[t] & wanted;
        fates[t] = look->faces[t].turned != whole ? FACE_REVERSED : marked ? FACE_RESHADED : FACE_KEPT;
    }
    return found;
}

static size_t reverse_faces(mesh_mending *mending, const uint8_t *fates) {
    model_mesh *part = mending->part;
    size_t count = 0;
    for (size_t t = 0; t < part->triangle_count; t++) {
        if (fates[t] != FACE_REVERSED)
            continue;
        mending_begin_edit(mending);
        mending->edit->reversed = mending->edit->reversed ? mending->edit->reversed : NEW(bool, part->triangle_count);
        mending->edit->reversed[t] ^= true;
        uint32_t second = part->indices[3 * t + 1];
        part->indices[3 * t + 1] = part->indices[3 * t + 2];
        part->indices[3 * t + 2] = second;
        count++;
    }
    return count;
}

/* A smooth vertex goes with most of its faces, so that one sliver cannot split it; one that a front and a back share
 * has no majority, and is split. */
static size_t negate_normals(mesh_mending *mending, const uint8_t *fates) {
    const model_mesh *part = mending->part;
    size_t corner_count = 3 * part->triangle_count;
    float(*normals)[3] = memory_new(corner_count, sizeof *normals),
    (*sides)[2] = memory_new(part->vertex_count, sizeof *sides);
    float *along = NEW(float, corner_count);
    for (size_t corner = 0; corner < corner_count; corner++) {
        double cosine = dvec3_dot(inspection_normal(&mending->look, part->indices[corner]),
                                  inspection_face(&mending->look, corner / 3));
        along[corner] = (float)(fates[corner / 3] == FACE_REVERSED ? -cosine : cosine);
        sides[part->indices[corner]][along[corner] < 0] += fabsf(along[corner]) * mending->look.faces[corner / 3].area;
    }
    for (size_t corner = 0; corner < corner_count; corner++) {
        const float *side = sides[part->indices[corner]];
        bool shared = fminf(side[0], side[1]) > 0.5f * fmaxf(side[0], side[1]);
        bool negated = shared ? fates[corner / 3] && along[corner] < 0 : side[1] > side[0];
        bool touched = fates[corner / 3];
        dvec3_store(normals[corner], dvec3_scale(dvec3_load(part->normals[part->indices[corner]]),
                                                 negated && touched && !mending->look.faces[corner / 3].bent ? -1 : 1));
    }
    size_t count = mending_set_normals(mending, normals);
    free(along);
    free(sides);
    free(normals);
    return count;
}

bool mend_winding(mesh_mending *mending) {
    const inspection *look = &mending->look;
    uint8_t *fates = NEW(uint8_t, mending->part->triangle_count);
    finding_set found = 0;
    for (size_t i = 0; i < look->pieces.count; i++)
        found |= plan_piece(mending, &look->pieces.items[i], fates);
    size_t reversed = reverse_faces(mending, fates);
    size_t negated = found && mending->part->normals ? negate_normals(mending, fates) : 0;
    free(fates);
    finding_kind kind = (finding_kind)__builtin_ctz(found | 1u << FINDING_INSIDE_OUT);
    if (reversed)
        repairing_note(mending->job, kind, look->where, "Reversed the winding of %s.",
                       inspection_triangles(look, reversed));
    if (negated)
        repairing_note(mending->job, kind, look->where, "Negated %s.",
                       findings_share(look->findings, negated, mending->part->vertex_count, "normal"));
    return reversed || negated;
}
