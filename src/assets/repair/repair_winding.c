/* Makes the faces of each piece, and their normals, face one way. */
#include <stdlib.h>

#include "assets/repair/mesh_editor.h"
#include "geometry/consistency/connected_pieces.h"
#include "geometry/consistency/face_sides.h"

typedef enum { FACE_KEPT, FACE_RESHADED, FACE_REVERSED } face_action;

/* Where the normals oppose a whole piece, its winding stays, since that decides what is seen; unless it is inside out.
 */
static finding_set plan_piece(const mesh_editor *editor, const mesh_piece *piece, uint8_t *actions) {
    const audited_mesh *audited = &editor->audited;
    finding_set wanted = audited->marks->mesh & editor->severe & WINDING_FINDINGS, found = 0;
    /* A clear fault in one piece is no reason to turn the folds and inner walls of another. */
    const bool is_unclear =
        !(audited->own_sides[piece->triangles[0]] & SIDE_CLEARLY) && !editor->job->request->audit.strict;
    if (is_unclear)
        wanted &= ~(1u << FINDING_FACES_FLIPPED);
    if (audited->own_sides[piece->triangles[0]] & SIDE_TIED) {
        repair_pass_leave(editor->job, 1u << FINDING_FACES_FLIPPED,
                          "Much of an open piece faces each way, and nothing shows which is its front.");
        return 0;
    }
    size_t opposed = 0;
    for (size_t i = 0; i < piece->count; i++) {
        finding_set kinds = audited->marks->triangles[piece->triangles[i]] & wanted;
        found |= kinds;
        opposed += kinds >> FINDING_NORMALS_INVERTED & 1 && !audited->mesh.faces[piece->triangles[i]].turned;
    }
    bool mostly = 2 * opposed > piece->count;
    bool whole = found >> FINDING_INSIDE_OUT & 1 || (mostly && piece_volume(&audited->mesh, piece) < 0);
    for (size_t i = 0; found && i < piece->count; i++) {
        size_t t = piece->triangles[i];
        bool marked = mostly || audited->marks->triangles[t] & wanted;
        const bool is_turned = audited->mesh.faces[t].turned && (!is_unclear || marked || whole);
        actions[t] = is_turned != whole ? FACE_REVERSED : marked ? FACE_RESHADED : FACE_KEPT;
    }
    return found;
}

static size_t reverse_faces(mesh_editor *editor, const uint8_t *actions) {
    model_mesh *part = editor->part;
    size_t count = 0;
    for (size_t t = 0; t < part->triangle_count; t++) {
        if (actions[t] != FACE_REVERSED)
            continue;
        mesh_editor_begin_edit(editor);
        if (!editor->edit->reversed)
            editor->edit->reversed = NEW(bool, part->triangle_count);
        editor->edit->reversed[t] ^= true;
        uint32_t second = part->indices[3 * t + 1];
        part->indices[3 * t + 1] = part->indices[3 * t + 2];
        part->indices[3 * t + 2] = second;
        count++;
    }
    return count;
}

/* A smooth vertex goes with most of its faces, so that one sliver cannot split it; one that a front and a back share
 * has no majority, and is split. */
static size_t negate_normals(mesh_editor *editor, const uint8_t *actions) {
    const model_mesh *part = editor->part;
    size_t corner_count = 3 * part->triangle_count;
    float(*normals)[3] = memory_new(corner_count, sizeof *normals),
    (*sides)[2] = memory_new(part->vertex_count, sizeof *sides);
    float *along = NEW(float, corner_count);
    for (size_t corner = 0; corner < corner_count; corner++) {
        double cosine = dvec3_dot(measured_normal(&editor->audited.mesh, part->indices[corner]),
                                  measured_face_normal(&editor->audited.mesh, corner / 3));
        along[corner] = (float)(actions[corner / 3] == FACE_REVERSED ? -cosine : cosine);
        sides[part->indices[corner]][along[corner] < 0] +=
            fabsf(along[corner]) * editor->audited.mesh.faces[corner / 3].area;
    }
    for (size_t corner = 0; corner < corner_count; corner++) {
        const float *side = sides[part->indices[corner]];
        bool shared = fminf(side[0], side[1]) > 0.5f * fmaxf(side[0], side[1]);
        bool negated = shared ? actions[corner / 3] && along[corner] < 0 : side[1] > side[0];
        bool touched = actions[corner / 3];
        dvec3_store(normals[corner],
                    dvec3_scale(dvec3_load(part->normals[part->indices[corner]]),
                                negated && touched && !editor->audited.mesh.faces[corner / 3].bent ? -1 : 1));
    }
    size_t count = mesh_editor_set_normals(editor, normals);
    free(along);
    free(sides);
    free(normals);
    return count;
}

void repair_winding(mesh_editor *editor) {
    const audited_mesh *audited = &editor->audited;
    uint8_t *actions = NEW(uint8_t, editor->part->triangle_count);
    finding_set found = 0;
    for (size_t i = 0; i < audited->mesh.pieces.count; i++)
        found |= plan_piece(editor, &audited->mesh.pieces.items[i], actions);
    size_t reversed = reverse_faces(editor, actions);
    size_t negated = found && editor->part->normals ? negate_normals(editor, actions) : 0;
    free(actions);
    finding_kind kind = (finding_kind)__builtin_ctz(found | 1u << FINDING_INSIDE_OUT);
    if (reversed)
        repair_pass_note(editor->job, kind, audited->where, "Reversed the winding of %s.",
                         audited_mesh_triangles(audited, reversed));
    if (negated)
        repair_pass_note(editor->job, kind, audited->where, "Negated %s.",
                         findings_share(audited->findings, negated, editor->part->vertex_count, "normal"));
}
