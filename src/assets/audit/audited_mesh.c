#include "assets/audit/audited_mesh.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "assets/audit/area_weight.h"
#include "geometry/consistency/face_sides.h"

#define WEIGHED_FINDINGS                                                                                               \
    (1u << FINDING_NORMALS_INVERTED | 1u << FINDING_FACES_FLIPPED | 1u << FINDING_NORMALS_DEVIATE |                    \
     1u << FINDING_TANGENTS_DEVIATE)

static void (*const rules[])(const audited_mesh *job) = {attributes_check, normals_check,   cards_check,
                                                         winding_check,    smoothing_check, morphs_check,
                                                         tangents_check,   degenerate_check};

void audited_mesh_open(audited_mesh *job) {
    job->mesh = measured_mesh_create(job->part, job->alone);
    job->own_sides = job->sides ? face_sides_classify(&job->mesh) : face_sides_classify_unwelded(&job->mesh);
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        if (job->sides && job->sides[t] & SIDE_KNOWN)
            job->own_sides[t] = job->sides[t];
        if (job->own_sides[t] & SIDE_KNOWN)
            job->mesh.faces[t].turned = job->own_sides[t] & SIDE_TURNED;
    }
}

void audited_mesh_close(audited_mesh *job) {
    measured_mesh_free(&job->mesh);
    free(job->own_sides);
    job->own_sides = NULL;
}

double audited_mesh_marked_share(const audited_mesh *job, finding_kind kind) {
    double area = 0;
    for (size_t t = 0; t < job->part->triangle_count; t++)
        if (job->marks->triangles[t] >> kind & 1)
            area += (double)job->mesh.faces[t].area;
    return area > 0 ? area / job->mesh.area : 0;
}

void audited_mesh_check(const audited_mesh *job) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        rules[i](job);
}

/* The middle of the largest triangle that has the finding. */
static const dvec3 *locate(const audited_mesh *job, finding_kind kind) {
    size_t best = SIZE_MAX;
    for (size_t t = 0; t < job->part->triangle_count; t++)
        if (job->marks->triangles[t] >> kind & 1 &&
            (best == SIZE_MAX || job->mesh.faces[t].area > job->mesh.faces[best].area))
            best = t;
    if (best == SIZE_MAX)
        return NULL;
    dvec3 p[3], *middle = ARENA_NEW(&job->findings->pool, dvec3, 1);
    measured_corners(&job->mesh, best, p);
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
    item.area = audited_mesh_marked_share(job, item.kind);
    if (item.severity == SEVERITY_ERROR && WEIGHED_FINDINGS >> item.kind & 1 &&
        !area_weight_is_more_than_speck(item.area, job->part->triangle_count, job->weight))
        item.severity = SEVERITY_WARNING;
    if (!findings_add(job->findings, item))
        return;
    job->marks->mesh |= 1u << item.kind;
    job->marks->severe |= item.severity == SEVERITY_ERROR ? 1u << item.kind : 0;
}

void audited_mesh_mark(const audited_mesh *job, finding_kind kind, size_t triangle, double degrees,
                       fault_count *faulty) {
    job->marks->triangles[triangle] |= 1u << kind;
    faulty->count++;
    faulty->area += (double)job->mesh.faces[triangle].area;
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
