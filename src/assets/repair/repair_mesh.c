#include "assets/repair/repair_mesh.h"

#include <stdlib.h>

#include "assets/repair/mesh_editor.h"

#define TANGENT_FINDINGS                                                                                               \
    (1u << FINDING_TANGENTS_MISSING | 1u << FINDING_TANGENTS_NOT_UNIT | 1u << FINDING_TANGENTS_DEVIATE |               \
     1u << FINDING_HANDEDNESS_WRONG)

static void check_again(mesh_editor *editor, mesh_marks *marks) {
    audited_mesh *audited = &editor->audited;
    audited_mesh_close(audited);
    free(marks->triangles);
    *marks = (mesh_marks){.triangles = NEW(finding_set, editor->part->triangle_count)};
    audited->marks = marks;
    audited_mesh_open(audited);
    attributes_check(audited);
    normals_check(audited);
    winding_check(audited);
}

static void repair_surface(mesh_editor *editor) {
    mesh_marks marks = {0};
    bool strict = editor->job->request->audit.strict;
    editor->severe = strict ? editor->audited.marks->mesh : editor->audited.marks->severe;
    if (repair_winding(editor))
        check_again(editor, &marks);
    editor->severe = strict ? editor->audited.marks->mesh : editor->audited.marks->severe;
    repair_normals(editor);
    free(marks.triangles);
    repair_morph_normals(editor);
}

void repair_mesh(repair_pass *job, const map_repair *maps, size_t mesh_index) {
    mesh_editor editor = {job, &job->found.asset->meshes[mesh_index], &job->meshes[mesh_index],
                          .audited = audit_state_take_mesh(&job->found, mesh_index)};
    audited_mesh *audited = &editor.audited;
    mesh_marks found = *audited->marks;
    if (editor.part->file_compressed && !job->request->audit.strict && found.mesh >> FINDING_TANGENTS_MISSING & 1) {
        repair_pass_leave(job, 1u << FINDING_TANGENTS_MISSING,
                          "That would undo the Draco compression; --strict does so.");
        found.mesh &= ~(1u << FINDING_TANGENTS_MISSING);
    }
    bitangent_way was = found.way, wanted = repair_maps_way(maps, audited, was);
    if (!(found.mesh & (SURFACE_FINDINGS | TANGENT_FINDINGS)) && (was == BITANGENT_DOWN) == (wanted == BITANGENT_DOWN))
        return;
    finding_list scratch = {.ignored = job->found.findings.ignored};
    audited->findings = &scratch;
    if (found.mesh & SURFACE_FINDINGS) {
        repair_surface(&editor);
        audited_mesh_close(audited);
    }
    repair_tangents(&editor, found, was, wanted);
    findings_free(&scratch);
}
