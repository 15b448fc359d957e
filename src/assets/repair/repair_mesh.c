/* Each change to winding, or to the direction of normals or of mapped tangents, is made, measured by lighting_proof.c,
 * and taken back unless that bears it out. */
#include "assets/repair/repair_mesh.h"

#include <stdlib.h>

#include "assets/repair/mesh_snapshot.h"

#define ASTRAY_FINDINGS (1u << FINDING_NORMALS_DEVIATE | 1u << FINDING_NORMALS_NOISY)
#define BROKEN_FINDINGS (1u << FINDING_NORMALS_NOT_FINITE | 1u << FINDING_NORMALS_NOT_UNIT)

static void take_marks(mesh_editor *editor) {
    const mesh_marks *marks = editor->audited.marks;
    editor->severe = editor->job->request->audit.strict ? marks->mesh : marks->severe;
}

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
    take_marks(editor);
}

/* Ends a step. Returns whether the mesh is changed by it. */
static bool settle(mesh_editor *editor, mesh_snapshot *before, lighting_change change, bool is_proved) {
    const bool has_changed = editor->job->result->changes.count > before->change_count;
    if (!is_proved)
        mesh_snapshot_restore(before, editor);
    else if (has_changed && change.gain > 0)
        repair_pass_amend(editor->job, editor->audited.where,
                          arena_format(&editor->audited.findings->pool,
                                       "The lit normals there go from %.1f° off their faces to %.1f°.", change.before,
                                       change.after));
    mesh_snapshot_free(before);
    return has_changed && is_proved;
}

static bool try_winding(mesh_editor *editor) {
    mesh_snapshot before = mesh_snapshot_take(editor);
    repair_winding(editor);
    const lighting_change change = mesh_snapshot_compare(&before, editor, false);
    const bool is_proved = lighting_change_is_harmless(change);
    if (!is_proved)
        repair_pass_leave(editor->job, WINDING_FINDINGS, "Reversing them would light the faces beside them wrongly.");
    return settle(editor, &before, change, is_proved);
}

static bool try_turning_back(mesh_editor *editor) {
    mesh_snapshot before = mesh_snapshot_take(editor);
    const dmat3 map = repair_transform_of(editor);
    repair_transform_apply(editor, map);
    const lighting_change change = mesh_snapshot_compare(&before, editor, true);
    const bool is_kept = settle(editor, &before, change, lighting_change_is_better(change));
    if (is_kept)
        repair_transform_morphs(editor, map);
    return is_kept;
}

static bool try_recalculating(mesh_editor *editor) {
    const audited_mesh *audited = &editor->audited;
    if (audited->mapped && !audited->use && editor->part->uvs) {
        repair_pass_leave(editor->job, ASTRAY_FINDINGS,
                          "Its normal map was not judged, and may be baked for these normals.");
        return false;
    }
    mesh_snapshot before = mesh_snapshot_take(editor);
    repair_astray_normals(editor);
    const lighting_change change = mesh_snapshot_compare(&before, editor, true);
    const bool is_proved = lighting_change_is_better(change);
    if (isnan(change.gain) && editor->severe & ASTRAY_FINDINGS)
        repair_pass_leave(editor->job, ASTRAY_FINDINGS,
                          "Where they lie on a border, the faces do not show what they should be.");
    else if (!is_proved && !isnan(change.gain))
        repair_pass_leave(
            editor->job, ASTRAY_FINDINGS,
            audited->use
                ? "Under its normal map, recalculated normals light it no better; the map may be baked for these."
                : "Recalculated normals would light some of it worse.");
    return settle(editor, &before, change, is_proved);
}

/* Returns whether its normals and tangents were turned back together, which outdates what was found of the tangents. */
static bool repair_surface(mesh_editor *editor) {
    const audited_mesh *audited = &editor->audited;
    mesh_marks marks = {0};
    take_marks(editor);
    const bool is_turned_back = audited->marks->mesh & ASTRAY_FINDINGS &&
                                audited->marks->deviation == DEVIATE_TRANSFORMED && try_turning_back(editor);
    if (is_turned_back)
        return true;
    if (audited->marks->mesh & WINDING_FINDINGS && try_winding(editor))
        check_again(editor, &marks);
    if (audited->marks->mesh & ASTRAY_FINDINGS && try_recalculating(editor) && audited->marks->mesh & BROKEN_FINDINGS)
        check_again(editor, &marks);
    if (audited->marks->mesh & BROKEN_FINDINGS)
        repair_broken_normals(editor);
    free(marks.triangles);
    repair_morph_normals(editor);
    return false;
}

/* Returns why the tangents stay as they are, or NULL once they are repaired. */
static const char *try_mapped_tangents(mesh_editor *editor, mesh_marks found, bitangent_way wanted) {
    if (!editor->audited.use)
        return "Its normal map was not judged, and may be baked with these tangents.";
    mesh_snapshot before = mesh_snapshot_take(editor);
    repair_tangents(editor, found, wanted);
    const bool is_proved = editor->audited.map->swap_degrees == 0 &&
                           lighting_change_is_harmless(mesh_snapshot_compare(&before, editor, true));
    settle(editor, &before, (lighting_change){0}, is_proved);
    return is_proved ? NULL : "Its normal map may be baked with these tangents.";
}

/* Tangents that stray from u are right after all if the map was baked with them. */
static void try_tangents(mesh_editor *editor, mesh_marks found, bitangent_way wanted) {
    const finding_set astray = 1u << FINDING_TANGENTS_DEVIATE;
    if (found.mesh & astray && editor->audited.mapped) {
        const char *reason = try_mapped_tangents(editor, found, wanted);
        if (!reason)
            return;
        repair_pass_leave(editor->job, astray, reason);
        found.mesh &= ~astray;
        found.severe &= ~astray;
    }
    repair_tangents(editor, found, wanted);
}

void repair_mesh(repair_pass *job, size_t mesh_index) {
    mesh_editor editor = {job, &job->found.asset->meshes[mesh_index], &job->meshes[mesh_index],
                          .audited = audit_state_take_mesh(&job->found, mesh_index)};
    audited_mesh *audited = &editor.audited;
    mesh_marks found = *audited->marks;
    if (editor.part->file_compressed && !job->request->audit.strict && found.mesh >> FINDING_TANGENTS_MISSING & 1) {
        repair_pass_leave(job, 1u << FINDING_TANGENTS_MISSING,
                          "They would enlarge a compressed mesh; --strict adds them.");
        found.mesh &= ~(1u << FINDING_TANGENTS_MISSING);
    }
    /* A few odd tangents may be the very ones that the map was baked with, and nothing can show it. */
    if (audited->mapped && !job->request->audit.strict)
        found.mesh &= found.severe | ~(1u << FINDING_TANGENTS_DEVIATE | 1u << FINDING_HANDEDNESS_WRONG);
    const bitangent_way wanted = repair_maps_way(job, audited);
    if (!(found.mesh & (SURFACE_FINDINGS | TANGENT_FINDINGS)) &&
        (found.way == BITANGENT_DOWN) == (wanted == BITANGENT_DOWN))
        return;
    finding_list scratch = {.ignored = job->found.findings.ignored};
    audited->findings = &scratch;
    const bool is_turned_back = found.mesh & SURFACE_FINDINGS && repair_surface(&editor);
    audited_mesh_close(audited);
    if (!is_turned_back)
        try_tangents(&editor, found, wanted);
    findings_free(&scratch);
}
