/* Recalculates normals from the faces. Corners that had different normals keep different ones, so hard edges stay. */
#include <stdlib.h>

#include "assets/repair/mesh_editor.h"
#include "base/thresholds/consistency.h"
#include "geometry/consistency/connected_pieces.h"
#include "geometry/consistency/fan_cone.h"
#include "geometry/consistency/normal_deviation.h"
#include "geometry/mesh/face_normals.h"
#include "geometry/mesh/weld.h"

/* Where one normal covers everything, or there is none, the file does not say which edges are hard: those past 60°. */
#define CREASE_COSINE 0.5

#define BACK_TO_BACK_COSINE (-0.99)

/* A point with more faces than this is shaded flat, at a cost that stays linear. */
enum { MOST_SMOOTHED = 1024 };

static bool has_direction(const audited_mesh *audited, size_t vertex) {
    return dvec3_is_finite(measured_normal(&audited->mesh, vertex));
}

static dvec3 recalculate(const audited_mesh *audited, const float *angles, size_t corner) {
    const topology *links = &audited->mesh.links;
    uint32_t vertex = audited->part->indices[corner], point = links->point_of[vertex];
    uint32_t begin = links->fans.first[point], end = links->fans.first[point + 1];
    dvec3 face = measured_face_normal(&audited->mesh, corner / 3), sum = {0, 0, 0};
    bool known = has_direction(audited, vertex);
    bool creases =
        audited->mesh.faces[corner / 3].area > 0 && (!known || measured_is_flat_shaded(&audited->mesh, corner / 3));
    const bool is_smoothed = audited->format != MODEL_STL && end - begin <= MOST_SMOOTHED;
    for (uint32_t i = begin; is_smoothed && i < end; i++) {
        uint32_t other = links->fans.corners[i];
        dvec3 beside = measured_face_normal(&audited->mesh, other / 3);
        if ((!known || measured_normals_match(&audited->mesh, vertex, audited->part->indices[other])) &&
            (!creases || dvec3_dot(face, beside) > CREASE_COSINE))
            sum = dvec3_add_scaled(sum, beside, (double)angles[other]);
    }
    const dvec3 choices[] = {sum, face, dvec3_load(audited->part->normals[vertex])};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (dvec3_is_finite(dvec3_normalize(choices[i])))
            return dvec3_normalize(choices[i]);
    return (dvec3){0, 1, 0};
}

static bool deviates(const audited_mesh *audited, size_t triangle) {
    return audited->marks->triangles[triangle] >> FINDING_NORMALS_DEVIATE & 1;
}

/* After an error, the normals of a piece can be trusted only where some recipe made them. Beside a wrong patch, so can
 * the rest, which may have been edited. */
static void choose_unmatched(const audited_mesh *audited, bool *chosen) {
    const deviation_kind deviation = audited->marks->deviation;
    const bool is_local = deviation == DEVIATE_IN_PATCHES || deviation == DEVIATE_FROM_THE_REST;
    const bool is_noisy = audited->marks->mesh >> FINDING_NORMALS_NOISY & 1;
    recipe_fit *fits = normal_recipes_fit(&audited->mesh);
    for (const mesh_piece *piece = audited->mesh.pieces.items;
         piece < audited->mesh.pieces.items + audited->mesh.pieces.count; piece++) {
        bool faulty = is_noisy;
        for (size_t i = 0; !faulty && i < piece->count; i++)
            faulty = deviates(audited, piece->triangles[i]);
        for (size_t i = 0; faulty && i < 3 * (size_t)piece->count; i++) {
            const size_t triangle = piece->triangles[i / 3], vertex = audited->part->indices[3 * triangle + i % 3];
            const bool is_vouched_for =
                fits[vertex].off_usual <= (float)WEIGHTING_MATCH_DEGREES || (is_local && fits[vertex].matched);
            chosen[vertex] |= !is_vouched_for && (!is_local || deviates(audited, triangle));
        }
    }
    free(fits);
}

/* A few strays are mistakes, where many may be a style. */
static void choose_strays(const mesh_editor *editor, bool *chosen) {
    const audited_mesh *audited = &editor->audited;
    size_t count = audited->part->vertex_count, drifting = 0;
    normal_deviation *deviations = normal_deviation_measure(&audited->mesh);
    for (size_t i = 0; i < count; i++)
        drifting += (double)deviations[i].excess > DEVIATION_LEAST_DEGREES;
    bool wanted = (double)drifting < DRIFTING_SHARE * (double)count || editor->severe >> FINDING_NORMALS_DEVIATE & 1;
    for (size_t corner = 0; wanted && corner < 3 * audited->part->triangle_count; corner++) {
        uint32_t vertex = audited->part->indices[corner];
        chosen[vertex] |=
            deviates(audited, corner / 3) && (measured_is_flat_shaded(&audited->mesh, corner / 3) ||
                                              (double)deviations[vertex].excess > DEVIATION_LEAST_DEGREES);
    }
    free(deviations);
}

/* An edge that three faces share ends each of them, and so does one where a sheet meets its own back. */
static bool ends_surface(const measured_mesh *m, size_t edge) {
    return !pieces_are_joined(m, edge) ||
           dvec3_dot(measured_face_normal(m, edge / 3), measured_face_normal(m, m->links.across[edge] / 3)) <
               BACK_TO_BACK_COSINE;
}

/* A smooth normal on a border may belong to a surface that goes on beyond it, and would be flattened. So it is
 * recalculated only if some inside the same piece are too. */
static void spare_borders(const audited_mesh *audited, bool *chosen) {
    const measured_mesh *m = &audited->mesh;
    bool *on_border = NEW(bool, m->links.point_count);
    for (size_t edge = 0; edge < 3 * m->part->triangle_count; edge++)
        on_border[topology_point(&m->links, edge)] |= ends_surface(m, edge);
    for (const mesh_piece *piece = m->pieces.items; piece < m->pieces.items + m->pieces.count; piece++) {
        bool is_wrong_inside = false;
        for (size_t i = 0; i < 3 * (size_t)piece->count; i++) {
            const size_t corner = 3 * (size_t)piece->triangles[i / 3] + i % 3;
            is_wrong_inside |= chosen[m->part->indices[corner]] && !on_border[topology_point(&m->links, corner)];
        }
        const bool may_be_part_of_polygon = piece->count == 1 && audited->format != MODEL_STL;
        for (size_t i = 0; !is_wrong_inside && i < 3 * (size_t)piece->count; i++)
            if (may_be_part_of_polygon || !measured_is_flat_shaded(m, piece->triangles[i / 3]))
                chosen[m->part->indices[3 * (size_t)piece->triangles[i / 3] + i % 3]] = false;
    }
    free(on_border);
}

static size_t recalculate_chosen(mesh_editor *editor, const bool *chosen) {
    const audited_mesh *audited = &editor->audited;
    const model_mesh *part = editor->part;
    size_t corner_count = 3 * part->triangle_count;
    float *angles = NEW(float, corner_count), (*normals)[3] = memory_new(corner_count, sizeof *normals);
    uint32_t *smooth_corner = NEW(uint32_t, part->vertex_count); /* one that is worked out already, plus one */
    for (size_t corner = 0; corner < corner_count; corner++)
        angles[corner] = audited->mesh.faces[corner / 3].area > 0 ? (float)fan_corner_angle(&audited->mesh, corner) : 0;
    for (size_t corner = 0; corner < corner_count; corner++) {
        uint32_t vertex = part->indices[corner];
        bool smooth =
            chosen[vertex] && has_direction(audited, vertex) && !measured_is_flat_shaded(&audited->mesh, corner / 3);
        dvec3_store(normals[corner], !chosen[vertex]                   ? dvec3_load(part->normals[vertex])
                                     : smooth && smooth_corner[vertex] ? dvec3_load(normals[smooth_corner[vertex] - 1])
                                                                       : recalculate(audited, angles, corner));
        if (smooth)
            smooth_corner[vertex] = (uint32_t)corner + 1;
    }
    free(smooth_corner);
    free(angles);
    size_t count = mesh_editor_set_normals(editor, normals);
    free(normals);
    return count;
}

/* Vertices that no triangle uses are held to it too, in glTF. */
/* A morphed normal is the sum of the vertex's own and these offsets, so it keeps its direction only if all are scaled.
 */
static void scale_morph_normals(mesh_editor *editor, size_t vertex, double factor) {
    const model_mesh *part = editor->part;
    for (const model_morph *morph = part->morphs; morph < part->morphs + part->morph_count; morph++) {
        if (!morph->normals)
            continue;
        dvec3_store(morph->normals[vertex], dvec3_scale(dvec3_load(morph->normals[vertex]), factor));
        editor->edit->morph_normals = true;
    }
}

static size_t normalise(mesh_editor *editor) {
    const model_mesh *part = editor->part;
    size_t count = 0;
    mesh_editor_begin_edit(editor);
    for (size_t i = 0; i < part->vertex_count; i++) {
        dvec3 stored = dvec3_load(part->normals[i]), unit = dvec3_normalize(stored);
        if (fabs(dvec3_length(stored) - 1) < 1e-3)
            continue;
        dvec3_store(part->normals[i], dvec3_is_finite(unit) ? unit : (dvec3){0, 1, 0});
        if (dvec3_is_finite(unit))
            scale_morph_normals(editor, i, 1 / dvec3_length(stored));
        editor->edit->reshaded[i] |= editor->audited.format != MODEL_GLTF; /* the others are rewritten by this flag */
        count++;
    }
    editor->edit->normals |= count > 0;
    return count;
}

static void note(const mesh_editor *editor, finding_kind kind, const char *done, size_t count) {
    if (count)
        repair_pass_note(editor->job, kind, editor->audited.where, "%s %s.", done,
                         findings_share(editor->audited.findings, count, editor->part->vertex_count, "normal"));
}

void repair_astray_normals(mesh_editor *editor) {
    const mesh_marks *marks = editor->audited.marks;
    const finding_kind kind =
        marks->mesh >> FINDING_NORMALS_NOISY & 1 ? FINDING_NORMALS_NOISY : FINDING_NORMALS_DEVIATE;
    bool *chosen = NEW(bool, editor->part->vertex_count);
    if (kind == FINDING_NORMALS_DEVIATE && marks->deviation < DEVIATE_SEVERELY)
        choose_strays(editor, chosen);
    else if (editor->severe >> kind & 1)
        choose_unmatched(&editor->audited, chosen);
    if (!editor->audited.alone || editor->audited.mesh.pieces.count > 1)
        spare_borders(&editor->audited, chosen);
    note(editor, kind, "Recalculated", recalculate_chosen(editor, chosen));
    free(chosen);
}

void repair_broken_normals(mesh_editor *editor) {
    const audited_mesh *audited = &editor->audited;
    const bool is_finite = !(audited->marks->mesh >> FINDING_NORMALS_NOT_FINITE & 1);
    bool *chosen = NEW(bool, editor->part->vertex_count);
    for (size_t i = 0; i < editor->part->vertex_count; i++)
        chosen[i] = !has_direction(audited, i);
    note(editor, is_finite ? FINDING_NORMALS_NOT_UNIT : FINDING_NORMALS_NOT_FINITE, "Recalculated",
         recalculate_chosen(editor, chosen));
    note(editor, FINDING_NORMALS_NOT_UNIT, "Normalised", normalise(editor));
    free(chosen);
}

/* For each group of vertices, the normal of its faces once they are moved by `offsets`, which may be NULL. */
static dvec3 *sum_faces(const model_mesh *part, float (*offsets)[3], const uint32_t *group_of) {
    dvec3 *sums = NEW(dvec3, part->vertex_count);
    for (size_t start = 0; start < 3 * part->triangle_count; start += 3) {
        const uint32_t *corners = &part->indices[start];
        dvec3 p[3];
        for (size_t c = 0; c < 3; c++)
            p[c] = dvec3_add(dvec3_load(part->positions[corners[c]]),
                             offsets ? dvec3_load(offsets[corners[c]]) : (dvec3){0});
        dvec3 at_corners[3];
        face_weighted_normals(face_edges_between(p[0], p[1], p[2]), WEIGHTING_ANGLE, at_corners);
        for (size_t c = 0; c < 3; c++)
            sums[group_of[corners[c]]] = dvec3_add(sums[group_of[corners[c]]], at_corners[c]);
    }
    return sums;
}

void repair_morph_normals(mesh_editor *editor) {
    const model_mesh *part = editor->part;
    if (!editor->edit->normals || !part->morph_count)
        return;
    const weld_request request = {{(const float *)part->positions, 3},
                                  part->vertex_count,
                                  WELD_EXACT,
                                  .normals = {(const float *)part->normals, 3}};
    uint32_t *group_of = weld_vertices(&request, NULL);
    dvec3 *at_rest = sum_faces(part, NULL, group_of);
    bool is_recalculated = false;
    for (const model_morph *morph = part->morphs; morph < part->morphs + part->morph_count; morph++) {
        dvec3 *moved = morph->positions && morph->normals ? sum_faces(part, morph->positions, group_of) : NULL;
        for (size_t i = 0; moved && i < part->vertex_count; i++) {
            dvec3 turn = dvec3_sub(dvec3_normalize(moved[group_of[i]]), dvec3_normalize(at_rest[group_of[i]]));
            if (!editor->edit->reshaded[i] || !dvec3_is_finite(turn))
                continue;
            dvec3_store(morph->normals[i], turn);
            is_recalculated = true;
        }
        free(moved);
    }
    editor->edit->morph_normals |= is_recalculated;
    if (is_recalculated)
        repair_pass_note(editor->job, FINDING_MORPH_NORMALS_MISSING, editor->audited.where,
                         "Recalculated the same normals in its morph targets.");
    free(at_rest);
    free(group_of);
}
