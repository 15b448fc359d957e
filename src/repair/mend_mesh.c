#include "repair/mend_mesh.h"

#include <stdlib.h>

#include "repair/mesh_mending.h"

#define TANGENT_FINDINGS                                                                                               \
    (1u << FINDING_TANGENTS_MISSING | 1u << FINDING_TANGENTS_NOT_UNIT | 1u << FINDING_TANGENTS_DEVIATE |               \
     1u << FINDING_HANDEDNESS_WRONG)

static void inspect_again(mesh_mending *mending, mesh_marks *marks) {
    inspection *look = &mending->look;
    inspection_close(look);
    free(marks->triangles);
    *marks = (mesh_marks){.triangles = NEW(finding_set, mending->part->triangle_count)};
    look->marks = marks;
    inspection_open(look);
    attributes_inspect(look);
    normals_inspect(look);
    winding_inspect(look);
}

static void mend_surface(mesh_mending *mending) {
    mesh_marks marks = {0};
    bool strict = mending->job->request->audit.strict;
    mending->grave = strict ? mending->look.marks->mesh : mending->look.marks->grave;
    if (mend_winding(mending))
        inspect_again(mending, &marks);
    mending->grave = strict ? mending->look.marks->mesh : mending->look.marks->grave;
    mend_normals(mending);
    free(marks.triangles);
    mend_morph_normals(mending);
}

void mend_mesh(repairing *job, const map_mending *maps, size_t mesh_index) {
    mesh_mending mending = {job, &job->found.asset->meshes[mesh_index], &job->meshes[mesh_index],
                            .look = auditing_take_inspection(&job->found, mesh_index)};
    inspection *look = &mending.look;
    mesh_marks found = *look->marks;
    if (mending.part->file_compressed && !job->request->audit.strict && found.mesh >> FINDING_TANGENTS_MISSING & 1) {
        repairing_excuse(job, 1u << FINDING_TANGENTS_MISSING,
                         "That would undo the Draco compression; --strict does so.");
        found.mesh &= ~(1u << FINDING_TANGENTS_MISSING);
    }
    bitangent_way was = found.way, wanted = mend_maps_way(maps, look, was);
    if (!(found.mesh & (SURFACE_FINDINGS | TANGENT_FINDINGS)) && (was == BITANGENT_DOWN) == (wanted == BITANGENT_DOWN))
        return;
    finding_list scratch = {.ignored = job->found.findings.ignored};
    look->findings = &scratch;
    if (found.mesh & SURFACE_FINDINGS) {
        mend_surface(&mending);
        inspection_close(look);
    }
    mend_tangents(&mending, found, was, wanted);
    findings_free(&scratch);
}
