/* Tangents that are sound may be the ones that the map was baked with, and stay; the others become MikkTSpace's. */
#include <stdlib.h>
#include <string.h>

#include "assets/repair/mesh_editor.h"
#include "geometry/mesh/mikktspace.h"

#define DIRECTION_FINDINGS (1u << FINDING_TANGENTS_DEVIATE | 1u << FINDING_TANGENTS_MISSING)

static void generate(const model_mesh *part, float (*by_corner)[4]) {
    mesh_vertex *vertices = NEW(mesh_vertex, part->vertex_count);
    for (size_t i = 0; i < part->vertex_count; i++) {
        dvec2 uv = uv_transform_apply(part->material->normal.transform, part->uvs[i]);
        vertices[i] = (mesh_vertex){.uv = {(float)uv.x, (float)uv.y}};
        memcpy(vertices[i].position, part->positions[i], sizeof vertices[i].position);
        dvec3_store(vertices[i].normal, dvec3_normalize(dvec3_load(part->normals[i])));
    }
    mikktspace_generate(vertices, part->vertex_count, part->indices, part->triangle_count, by_corner);
    free(vertices);
}

static bool has_direction(const model_mesh *part, size_t vertex) {
    dvec3 across = dvec3_cross(dvec3_load(part->normals[vertex]), dvec3_load(part->tangents[vertex]));
    return dvec3_is_finite(dvec3_normalize(across));
}

/* By vertex; NULL when there is none. Without a map, tangents may point as they like: they may steer anisotropy. */
static bool *choose_replaced(const mesh_editor *editor, mesh_marks found) {
    const model_mesh *part = editor->part;
    finding_set astray = found.mesh & DIRECTION_FINDINGS;
    bool *chosen = NEW(bool, part->vertex_count), any = false;
    bool all = (found.severe | 1u << FINDING_TANGENTS_MISSING) & astray;
    for (size_t corner = 0; editor->audited.mapped && part->uvs && corner < 3 * part->triangle_count; corner++) {
        uint32_t vertex = part->indices[corner];
        any |= chosen[vertex] |= all || found.triangles[corner / 3] & astray || editor->edit->reshaded[vertex] ||
                                 !has_direction(part, vertex);
    }
    if (!any)
        free(chosen);
    return any ? chosen : NULL;
}

/* Unit, at right angles to the normal, and with a w of 1 or -1. */
static size_t tidy(mesh_editor *editor) {
    const model_mesh *part = editor->part;
    size_t count = 0;
    for (size_t i = 0; i < part->vertex_count; i++) {
        float *stored = part->tangents[i];
        dvec3 normal = dvec3_normalize(dvec3_load(part->normals[i])), tangent = dvec3_load(stored);
        bool leans = fabs(dvec3_dot(normal, tangent)) > 0.1;
        if (!dvec3_is_finite(normal) || (!leans && fabs(dvec3_length(tangent) - 1) < 5e-3 && fabsf(stored[3]) == 1))
            continue;
        tangent = dvec3_normalize(dvec3_reject(tangent, normal));
        dvec3_store(stored, fabs(dvec3_dot(tangent, normal)) < 0.1 ? tangent : dvec3_perpendicular(normal));
        stored[3] = stored[3] < 0 ? -1 : 1;
        count++;
    }
    editor->edit->tangents |= count > 0;
    return count;
}

/* The w that points each corner's bitangent up the image, where the UVs tell. */
static void point_up(const model_mesh *part, size_t triangle, float (*tangents)[4]) {
    const uv_gradient gradient = map_uv_gradient(part, triangle);
    dvec3 up = dvec3_normalize(dvec3_reject(gradient.along_v, dvec3_normalize(gradient.along_u)));
    for (size_t c = 0; gradient.area != 0 && c < 3; c++) {
        double upward = dvec3_dot(
            dvec3_cross(dvec3_load(part->normals[part->indices[3 * triangle + c]]), dvec3_load(tangents[c])), up);
        tangents[c][3] = upward > 0.5 ? 1 : upward < -0.5 ? -1 : tangents[c][3];
    }
}

static size_t replace(mesh_editor *editor, const bool *chosen, bitangent_way wanted) {
    const model_mesh *part = editor->part;
    float(*tangents)[4] = memory_new(3 * part->triangle_count, sizeof *tangents);
    generate(part, tangents);
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
        tangents[corner][3] *= wanted == BITANGENT_DOWN ? -1.0f : 1.0f;
        if (!chosen[part->indices[corner]] || !dvec3_is_finite(dvec3_load(tangents[corner])))
            memcpy(tangents[corner], part->tangents[part->indices[corner]], sizeof *tangents);
    }
    size_t count = mesh_editor_set_tangents(editor, tangents);
    free(tangents);
    return count;
}

/* Unless `everywhere`, only where the normal has changed. */
static size_t set_signs(mesh_editor *editor, bitangent_way was, bitangent_way wanted, bool everywhere) {
    const model_mesh *part = editor->part;
    float(*tangents)[4] = memory_new(3 * part->triangle_count, sizeof *tangents);
    for (size_t start = 0; start < 3 * part->triangle_count; start += 3) {
        for (size_t corner = start; corner < start + 3; corner++) {
            memcpy(tangents[corner], part->tangents[part->indices[corner]], sizeof *tangents);
            tangents[corner][3] = (tangents[corner][3] < 0) == (was == BITANGENT_DOWN) ? 1 : -1;
        }
        point_up(part, start / 3, tangents + start);
        for (size_t corner = start; wanted == BITANGENT_DOWN && corner < start + 3; corner++)
            tangents[corner][3] *= -1;
        for (size_t corner = start; !everywhere && corner < start + 3; corner++)
            if (!editor->edit->reshaded[part->indices[corner]])
                tangents[corner][3] = part->tangents[part->indices[corner]][3];
    }
    size_t count = mesh_editor_set_tangents(editor, tangents);
    free(tangents);
    return count;
}

static void note(const mesh_editor *editor, finding_kind kind, const char *done, size_t count) {
    if (count)
        repair_pass_note(editor->job, kind, editor->audited.where, "%s %s.", done,
                         findings_share(editor->audited.findings, count, editor->part->vertex_count, "tangent"));
}

void repair_tangents(mesh_editor *editor, mesh_marks found, bitangent_way wanted) {
    const bitangent_way was = found.way;
    model_mesh *part = editor->part;
    bool missing = !part->tangents && found.mesh >> FINDING_TANGENTS_MISSING & 1;
    if (!part->normals || !(part->tangents || missing))
        return;
    mesh_editor_begin_edit(editor);
    if (missing)
        part->tangents = memory_new(part->vertex_count, sizeof *part->tangents);
    bool signs = found.mesh >> FINDING_HANDEDNESS_WRONG & 1 || (was == BITANGENT_DOWN) != (wanted == BITANGENT_DOWN);
    if (!missing && part->uvs && (signs || editor->edit->normals) && !(found.severe & DIRECTION_FINDINGS))
        note(editor, FINDING_HANDEDNESS_WRONG, "Set the sign w of", set_signs(editor, was, wanted, signs));
    bool *chosen = choose_replaced(editor, found);
    if (chosen)
        note(editor, missing ? FINDING_TANGENTS_MISSING : FINDING_TANGENTS_DEVIATE, "Generated, by MikkTSpace,",
             replace(editor, chosen, wanted));
    free(chosen);
    if (editor->edit->normals ||
        found.mesh & (DIRECTION_FINDINGS | 1u << FINDING_TANGENTS_NOT_UNIT | 1u << FINDING_HANDEDNESS_WRONG))
        note(editor, FINDING_TANGENTS_NOT_UNIT, "Made unit, and square to the normal,", tidy(editor));
}
