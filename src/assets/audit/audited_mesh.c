#include "assets/audit/audited_mesh.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "assets/audit/connected_pieces.h"
#include "assets/audit/foliage_cards.h"
#include "assets/audit/winding.h"

/* Rounding can turn a face that is fewer steps of its grid high by more than 10°. */
#define STEPS_IN_A_FACE 4

static void (*const rules[])(const audited_mesh *job) = {attributes_check, normals_check,  winding_check,
                                                         morphs_check,     tangents_check, degenerate_check};

/* Draco rounds positions to a grid, of 10 bits at the coarsest, and no edge is shorter along an axis than its step. On
 * a regular mesh that bound is the mesh's own spacing, so an edge of the mean length is always left reliable. */
static double rounding_step(const audited_mesh *job) {
    if (!job->part->file_compressed)
        return 0;
    size_t corner_count = 3 * job->part->triangle_count;
    double step = job->links.extent / 1024, total = 0;
    for (size_t corner = 0; corner < corner_count; corner++) {
        dvec3 edge = dvec3_sub(audited_mesh_position(job, corner), audited_mesh_position(job, corner_next(corner)));
        const double apart[3] = {fabs(edge.x), fabs(edge.y), fabs(edge.z)};
        for (size_t c = 0; c < 3; c++)
            if (apart[c] > 0 && apart[c] < step)
                step = apart[c];
        total += dvec3_length(edge);
    }
    return fmin(step, total / (double)corner_count / (4 * STEPS_IN_A_FACE));
}

static audited_face measure_face(const dvec3 p[3], double extent, double step) {
    dvec3 across = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
    double longest = fmax(dvec3_distance(p[0], p[1]), fmax(dvec3_distance(p[1], p[2]), dvec3_distance(p[2], p[0])));
    double twice_area = dvec3_length(across), height = twice_area / longest;
    audited_face face = {0};
    if (!(height > (double)FLT_EPSILON * longest && isfinite(height)))
        return face;
    dvec3_store(face.normal, dvec3_scale(across, 1 / twice_area));
    face.area = (float)fmin(fmax(twice_area / 2, FLT_MIN), FLT_MAX);
    /* Text formats and quantised meshes keep about four digits of the whole, which is enough to turn a sliver over. */
    bool sliver = height < 0.05 * longest && height < 2e-4 * extent;
    face.reliable = !sliver && height > STEPS_IN_A_FACE * step && height > 8 * (double)FLT_EPSILON * dvec3_length(p[0]);
    return face;
}

void audited_mesh_open(audited_mesh *job) {
    size_t count = job->part->triangle_count;
    job->links = topology_of(job->part);
    job->area = 0;
    double step = rounding_step(job);
    job->faces = NEW(audited_face, count);
    job->drawn = NEW(bool, job->part->vertex_count);
    for (size_t t = 0; t < count; t++) {
        dvec3 positions[3];
        audited_mesh_corners(job, t, positions);
        job->faces[t] = measure_face(positions, job->links.extent, step);
        job->area += (double)job->faces[t].area;
        for (size_t c = 0; c < 3; c++)
            job->drawn[job->part->indices[3 * t + c]] |= job->faces[t].area > 0;
    }
    pieces_find(job);
    for (size_t t = 0; job->sides && t < count; t++)
        if (job->sides[t] & SIDE_KNOWN)
            job->faces[t].turned = job->sides[t] & SIDE_TURNED;
    foliage_cards_find(job);
}

void audited_mesh_close(audited_mesh *job) {
    free(job->faces);
    free(job->drawn);
    free(job->pieces.items);
    free(job->by_piece);
    topology_free(&job->links);
    job->faces = NULL;
    job->drawn = NULL;
    job->by_piece = NULL;
    job->links = (topology){0};
    job->pieces.items = NULL;
    job->pieces.count = job->pieces.capacity = 0;
}

void audited_mesh_check(const audited_mesh *job) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        rules[i](job);
}

/* The middle of the largest triangle that has the finding. */
static const dvec3 *locate(const audited_mesh *job, finding_kind kind) {
    size_t best = SIZE_MAX;
    for (size_t t = 0; t < job->part->triangle_count; t++)
        if (job->marks->triangles[t] >> kind & 1 && (best == SIZE_MAX || job->faces[t].area > job->faces[best].area))
            best = t;
    if (best == SIZE_MAX)
        return NULL;
    dvec3 p[3], *middle = ARENA_NEW(&job->findings->pool, dvec3, 1);
    audited_mesh_corners(job, best, p);
    *middle = dvec3_scale(dvec3_add(p[0], dvec3_add(p[1], p[2])), 1.0 / 3);
    return dvec3_is_finite(*middle) ? middle : NULL;
}

void audited_mesh_report(const audited_mesh *job, finding item, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    item.message = arena_format(&job->findings->pool, "%s", message);
    if (!item.where)
        item.where = job->where;
    item.at = locate(job, item.kind);
    if (!findings_add(job->findings, item))
        return;
    job->marks->mesh |= 1u << item.kind;
    job->marks->severe |= item.severity == SEVERITY_ERROR ? 1u << item.kind : 0;
}

void audited_mesh_mark(const audited_mesh *job, finding_kind kind, size_t triangle, double degrees,
                       fault_count *faulty) {
    job->marks->triangles[triangle] |= 1u << kind;
    faulty->count++;
    faulty->area += (double)job->faces[triangle].area;
    faulty->degrees = fmax(faulty->degrees, degrees);
}

void audited_mesh_mark_all(const audited_mesh *job, finding_kind kind) {
    for (size_t t = 0; t < job->part->triangle_count; t++)
        job->marks->triangles[t] |= 1u << kind;
}

void audited_mesh_mark_vertices(const audited_mesh *job, finding_kind kind, const bool *flagged) {
    for (size_t corner = 0; corner < 3 * job->part->triangle_count; corner++)
        if (flagged[job->part->indices[corner]])
            job->marks->triangles[corner / 3] |= 1u << kind;
}
