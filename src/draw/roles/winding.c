/* Where both sides are drawn alike, engines do not mind how each triangle winds, and the stored normals say which side
 * is meant. But they must say it with one voice: faces that hang together and are wound alike are turned together, by
 * the normals of most of their area. A patch of reversed normals then still opposes its faces. So do those of a solid,
 * or most of one, that is seen from outside and whose outside is GL's front, for there the winding cannot be what is
 * wrong. */
#include "draw/roles/winding.h"

#include "draw/roles/facing.h"
#include "geometry/consistency/connected_pieces.h"
#include "geometry/consistency/mesh_as_part.h"
#include "geometry/mesh/face_normals.h"

static void reverse(mesh *m, size_t triangle) {
    uint32_t *corners = m->indices + 3 * triangle, second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}

static bool opposes(const mesh *m, size_t triangle) {
    const indexed_triangles triangles = mesh_triangles(m);
    const dvec3 face = face_area_vector(face_edges_of(&triangles, triangle, &DMAT3_IDENTITY));
    double agreement = 0;
    for (size_t k = 0; k < 3; k++)
        agreement += dvec3_dot(face, dvec3_load(m->vertices[m->indices[3 * triangle + k]].normal));
    return agreement < 0;
}

/* Sets `reversed` for the piece's triangles. `front` is 1 if GL's front is the side from which they wind anticlockwise,
 * -1 if it is the other, and 0 if the eye is inside the mesh. */
static void choose_in_piece(const mesh *m, const measured_mesh *measured, const mesh_piece *piece, double front,
                            bool *reversed) {
    double opposed[2] = {0}; /* the area that is, less that which is not, in each of the two ways of winding */
    bool is_wound_alike = true;
    for (size_t i = 0; i < piece->count; i++) {
        const measured_face *face = &measured->faces[piece->triangles[i]];
        opposed[face->turned] += opposes(m, piece->triangles[i]) ? (double)face->area : -(double)face->area;
        is_wound_alike &= !face->turned;
    }
    const bool front_is_outside = is_wound_alike && front * piece_volume(measured, piece) > 0;
    for (size_t i = 0; i < piece->count; i++) {
        const uint32_t t = piece->triangles[i];
        if (front_is_outside)
            reversed[t] = front < 0;
        else
            reversed[t] = piece->one_sided ? opposes(m, t) : opposed[measured->faces[t].turned] > 0;
    }
}

static void follow_by_pieces(mesh *m, double front) {
    arena pool = {0};
    const model_mesh part = mesh_as_part(m, 1, &pool);
    measured_mesh measured = measured_mesh_create(&part, false);
    bool *reversed = ARENA_NEW(&pool, bool, m->triangle_count);
    for (size_t i = 0; i < measured.pieces.count; i++)
        choose_in_piece(m, &measured, &measured.pieces.items[i], front, reversed);
    for (size_t t = 0; t < m->triangle_count; t++)
        if (reversed[t])
            reverse(m, t);
    measured_mesh_free(&measured);
    arena_free(&pool);
}

void winding_follow_normals(mesh *m, const roles *found) {
    if (!found->sampling.normal || found->one_sided) {
        for (size_t t = 0; found->sampling.normal_side < 0 && t < m->triangle_count; t++)
            reverse(m, t);
        return;
    }
    bool any_opposes = false;
    for (size_t t = 0; !any_opposes && t < m->triangle_count; t++)
        any_opposes = opposes(m, t);
    const dmat3 from_clip = found->candidates->from_clip;
    const bool is_mirrored =
        dmat3_determinant(from_clip) * dmat3_determinant(roles_object_to_space(found, from_clip)) > 0;
    const double front = is_mirrored == found->pipeline.draw->clockwise ? 1 : -1;
    if (any_opposes || front < 0)
        follow_by_pieces(m, facing_surrounds_eye(found, from_clip) ? 0 : front);
}
