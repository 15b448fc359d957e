#include "assets/audit/inverted_normals.h"

enum { SMALLEST_PIECE = 8 };

typedef struct {
    size_t of[FACING_COUNT], known;
} facing_counts;

static facing_counts count_facings(const audited_mesh *job, const uint32_t *triangles, size_t count) {
    facing_counts counts = {0};
    for (size_t i = 0; i < count; i++) {
        const audited_face *face = &job->faces[triangles[i]];
        counts.of[face->bent ? FACING_UNKNOWN : face->facing]++;
    }
    counts.known = count - counts.of[FACING_UNKNOWN];
    return counts;
}

static bool report(const audited_mesh *job) {
    fault_count against = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        if (job->faces[t].facing != FACING_AGAINST || job->faces[t].bent)
            continue;
        dvec3 sum = {0, 0, 0};
        for (size_t c = 0; c < 3; c++)
            sum = dvec3_add(sum, audited_mesh_normal(job, job->part->indices[3 * t + c]));
        audited_mesh_mark(job, FINDING_NORMALS_INVERTED, t, dvec3_angle(sum, audited_mesh_face(job, t)), &against);
    }
    audited_mesh_report(job,
                        (finding){FINDING_NORMALS_INVERTED, SEVERITY_ERROR, against.count, .degrees = against.degrees},
                        "The normals oppose the winding of %s, by up to %.0f°.",
                        audited_mesh_triangles(job, against.count), against.degrees);
    return true;
}

bool inverted_check_whole(const audited_mesh *job) {
    facing_counts all = count_facings(job, job->by_piece, job->part->triangle_count);
    return all.known && 10 * all.of[FACING_AGAINST] >= 9 * all.known && report(job);
}

bool inverted_check_part(const audited_mesh *job) {
    facing_counts all = count_facings(job, job->by_piece, job->part->triangle_count);
    /* Normals that are merely scrambled oppose some faces too, but lie sideways to more. */
    if (10 * all.of[FACING_AGAINST] >= all.known && all.of[FACING_AGAINST] > all.of[FACING_SIDEWAYS])
        return report(job);
    /* A whole piece that is inverted is no stray, however small a part of the mesh it is. */
    for (size_t i = 0; all.of[FACING_AGAINST] >= SMALLEST_PIECE && i < job->pieces.count; i++) {
        facing_counts piece = count_facings(job, job->pieces.items[i].triangles, job->pieces.items[i].count);
        if (piece.of[FACING_AGAINST] >= SMALLEST_PIECE && 2 * piece.of[FACING_AGAINST] > piece.known)
            return report(job);
    }
    return false;
}
