/* Reports the normals whose directions do not fit the triangles. */
#include "assets/audit/audited_mesh.h"
#include "base/thresholds/assets.h"
#include "geometry/consistency/normal_faults.h"

/* A face that is joined to no other has only its normals to show that it is reversed. */
static bool has_opposed_piece(const measured_mesh *m) {
    for (const mesh_piece *piece = m->pieces.items; piece < m->pieces.items + m->pieces.count; piece++) {
        bool is_opposed = true;
        for (size_t i = 0; is_opposed && i < piece->count; i++)
            is_opposed = face_is_opposed(&m->faces[piece->triangles[i]]) && !m->faces[piece->triangles[i]].turned;
        if (is_opposed)
            return true;
    }
    return false;
}

static void report_opposed(const audited_mesh *job) {
    const measured_mesh *m = &job->mesh;
    fault_count against = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        if (!face_is_opposed(&m->faces[t]))
            continue;
        dvec3 sum = {0, 0, 0};
        for (size_t c = 0; c < 3; c++)
            sum = dvec3_add(sum, measured_normal(m, job->part->indices[3 * t + c]));
        audited_mesh_mark(job, FINDING_NORMALS_INVERTED, t, dvec3_angle(sum, measured_face_normal(m, t)), &against);
    }
    audited_mesh_report(job,
                        (finding){FINDING_NORMALS_INVERTED, SEVERITY_ERROR, against.count, .degrees = against.degrees},
                        "The normals oppose the winding of %s, by up to %.0f°.",
                        audited_mesh_triangles(job, against.count), against.degrees);
}

static void report_deviation(const audited_mesh *job, const normal_faults *found) {
    finding item = {FINDING_NORMALS_DEVIATE, found->deviation >= DEVIATE_SEVERELY ? SEVERITY_ERROR : SEVERITY_WARNING,
                    found->count, .degrees = found->degrees};
    if (found->deviation == DEVIATE_TRANSFORMED)
        item.fix = "Apply that transform's inverse transpose to the normals, or recalculate them.";
    audited_mesh_mark_vertices(job, item.kind, found->deviates);
    const bool may_be_edited = found->deviation == DEVIATE_IN_PATCHES || found->deviation == DEVIATE_FROM_THE_REST;
    if (may_be_edited && audited_mesh_marked_share(job, item.kind) * job->weight < EDITED_NORMALS_AREA)
        item.severity = SEVERITY_WARNING;
    job->marks->deviation = found->deviation;
    job->marks->lost_transform = found->transform.map;
    const char *normals = findings_share(job->findings, found->count, job->part->vertex_count, "normal");
    audited_mesh_report(job, item, "%s", normal_faults_describe(found, normals, &job->findings->pool));
}

static void report_noise(const audited_mesh *job, double degrees) {
    audited_mesh_mark_all(job, FINDING_NORMALS_NOISY);
    audited_mesh_report(
        job, (finding){FINDING_NORMALS_NOISY, SEVERITY_WARNING, job->part->vertex_count, .degrees = degrees},
        "The normals scatter about those of their faces, each its own way, typically by %.1f°.", degrees);
}

void normals_check(const audited_mesh *job) {
    if (!job->part->normals)
        return;
    normal_faults found = normal_faults_find(&job->mesh);
    if (found.opposed || (found.deviation < DEVIATE_SEVERELY && has_opposed_piece(&job->mesh)))
        report_opposed(job);
    if (found.noise > 0)
        report_noise(job, found.noise);
    else if (found.deviation)
        report_deviation(job, &found);
    normal_faults_free(&found);
}
