/* Triangles with no area, in space or in UV. */
#include "assets/audit/audited_mesh.h"

static bool is_collapsed_in_uv(const model_mesh *part, size_t triangle) {
    const uint32_t *corners = &part->indices[3 * triangle];
    dvec3 uvs[3];
    for (size_t c = 0; c < 3; c++)
        uvs[c] = (dvec3){part->uvs[corners[c]][0], part->uvs[corners[c]][1], 0};
    return !(fabs(dvec3_cross(dvec3_sub(uvs[1], uvs[0]), dvec3_sub(uvs[2], uvs[0])).z) > 0);
}

static void check_space(const audited_mesh *job) {
    fault_count collapsed = {0}, not_finite = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        if (job->mesh.faces[t].area > 0)
            continue;
        dvec3 p[3];
        measured_corners(&job->mesh, t, p);
        bool finite = dvec3_is_finite(dvec3_add(p[0], dvec3_add(p[1], p[2])));
        audited_mesh_mark(job, FINDING_DEGENERATE_TRIANGLES, t, 0, finite ? &collapsed : &not_finite);
    }
    if (not_finite.count)
        audited_mesh_report(job,
                            (finding){FINDING_DEGENERATE_TRIANGLES, SEVERITY_ERROR, not_finite.count,
                                      .fix = "Delete those vertices, or repair the step that computed them."},
                            "A position is NaN or infinite in %s.", audited_mesh_triangles(job, not_finite.count));
    if (collapsed.count)
        audited_mesh_report(job, (finding){FINDING_DEGENERATE_TRIANGLES, SEVERITY_INFO, .count = collapsed.count},
                            "The area is zero for %s.", audited_mesh_triangles(job, collapsed.count));
}

static void check_uvs(const audited_mesh *job) {
    const model_mesh *part = job->part;
    size_t count = 0;
    for (size_t t = 0; t < part->triangle_count; t++)
        count += job->mesh.faces[t].area > 0 && is_collapsed_in_uv(part, t);
    /* With nothing that needs a tangent, UVs collapsed throughout are unused, or pick colours from a palette. */
    if (!count || (!job->mapped && !part->tangents && 2 * count > part->triangle_count))
        return;
    fault_count collapsed = {0};
    for (size_t t = 0; t < part->triangle_count; t++)
        if (job->mesh.faces[t].area > 0 && is_collapsed_in_uv(part, t))
            audited_mesh_mark(job, FINDING_DEGENERATE_TRIANGLES, t, 0, &collapsed);
    /* Draco rounds the UVs of thin faces together. */
    bool shows = job->mapped && !part->file_compressed && collapsed.area > 0.01 * job->mesh.area;
    audited_mesh_report(job,
                        (finding){FINDING_DEGENERATE_TRIANGLES, shows ? SEVERITY_WARNING : SEVERITY_INFO, count,
                                  .fix = "Unwrap those faces, if a normal map is to cover them."},
                        "The area in UV is zero for %s, so they have no tangent.", audited_mesh_triangles(job, count));
}

void degenerate_check(const audited_mesh *job) {
    check_space(job);
    if (job->part->uvs)
        check_uvs(job);
}
