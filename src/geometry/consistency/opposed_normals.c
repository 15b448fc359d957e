#include "geometry/consistency/opposed_normals.h"

#include "base/thresholds/consistency.h"

typedef struct {
    size_t of[FACING_COUNT], known;
    mesh_portion opposed;
} facing_counts;

static facing_counts count_facings(const measured_mesh *m, const uint32_t *triangles, size_t count) {
    facing_counts counts = {0};
    for (size_t i = 0; i < count; i++) {
        const measured_face *face = &m->faces[triangles[i]];
        counts.of[face->bent ? FACING_UNKNOWN : face->facing]++;
        if (face_is_opposed(face))
            portion_add(&counts.opposed, face);
    }
    counts.known = count - counts.of[FACING_UNKNOWN];
    return counts;
}

opposed_extent opposed_normals_find(const measured_mesh *m) {
    const facing_counts all = count_facings(m, m->by_piece, m->part->triangle_count);
    const size_t opposed = all.of[FACING_AGAINST];
    if (all.known && (double)opposed >= OPPOSED_THROUGHOUT_SHARE * (double)all.known)
        return OPPOSED_THROUGHOUT;
    /* Normals that are merely scrambled oppose some faces too, but lie sideways to more. */
    if (opposed > all.of[FACING_SIDEWAYS] && portion_is_notable(m, all.opposed))
        return OPPOSED_IN_PART;
    /* A whole piece that is inverted is no stray, however small a part of the mesh it is. */
    for (size_t i = 0; opposed >= SMALLEST_OPPOSED_PIECE && i < m->pieces.count; i++) {
        facing_counts piece = count_facings(m, m->pieces.items[i].triangles, m->pieces.items[i].count);
        if (piece.of[FACING_AGAINST] >= SMALLEST_OPPOSED_PIECE && 2 * piece.of[FACING_AGAINST] > piece.known)
            return OPPOSED_IN_PART;
    }
    return OPPOSED_NOWHERE;
}
