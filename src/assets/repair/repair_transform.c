/* Gives normals the transform that only the positions had. That keeps what a recalculation would lose: their weighting,
 * their edits, and any bake that was made for them. */
#include "assets/repair/mesh_editor.h"
#include "geometry/consistency/lost_transform.h"

/* The fit is this close, about 1°, to the noughts and ones of a change of axes, or the noughts of a scale. */
#define FIT_TOLERANCE 0.02

static double snap(double entry) { return fabs(entry - rint(entry)) < FIT_TOLERANCE ? rint(entry) : entry; }

static dvec3 snap_column(dvec3 column) { return (dvec3){snap(column.x), snap(column.y), snap(column.z)}; }

dmat3 repair_transform_of(const mesh_editor *editor) {
    const dmat3 fitted = editor->audited.marks->lost_transform;
    return (dmat3){snap_column(fitted.x), snap_column(fitted.y), snap_column(fitted.z)};
}

static void transform(float *stored, dmat3 map) {
    const dvec3 unit = dvec3_normalize(dmat3_apply(map, dvec3_load(stored)));
    if (dvec3_is_finite(unit))
        dvec3_store(stored, unit);
}

/* If so, they are square to the normals as those are stored, and not to the right ones. */
static bool did_tangents_miss_it(const model_mesh *part, dmat3 map) {
    double as_stored = 0, as_right = 0;
    for (size_t i = 0; i < part->vertex_count; i++) {
        const dvec3 tangent = dvec3_load(part->tangents[i]), normal = dvec3_load(part->normals[i]);
        as_stored += fmax(fabs(dvec3_dot(tangent, dvec3_normalize(normal))), 0);
        as_right += fmax(fabs(dvec3_dot(tangent, dvec3_normalize(dmat3_apply(map, normal)))), 0);
    }
    return as_stored < as_right;
}

void repair_transform_apply(mesh_editor *editor, dmat3 map) {
    const model_mesh *part = editor->part;
    const bool has_stale_tangents = part->tangents && did_tangents_miss_it(part, map);
    const float handedness = dmat3_determinant(map) < 0 ? -1 : 1;
    for (size_t i = 0; i < part->vertex_count; i++) {
        transform(part->normals[i], map);
        editor->edit->reshaded[i] = true;
        if (has_stale_tangents) {
            transform(part->tangents[i], dmat3_inverse_transpose(map));
            part->tangents[i][3] *= handedness;
        }
    }
    editor->edit->normals = true;
    editor->edit->tangents |= has_stale_tangents;
    repair_pass_note(editor->job, FINDING_NORMALS_DEVIATE, editor->audited.where,
                     "The positions were %s without the normals%s, which now follow them.",
                     lost_transform_describe(map, &editor->audited.findings->pool),
                     has_stale_tangents ? " and tangents" : "");
}

void repair_transform_morphs(mesh_editor *editor, dmat3 map) {
    const model_mesh *part = editor->part;
    const dmat3 inverse = dmat3_inverse(map);
    for (const model_morph *morph = part->morphs; morph < part->morphs + part->morph_count; morph++) {
        for (size_t i = 0; morph->normals && i < part->vertex_count; i++) {
            /* An offset is scaled as its normal was, when that was made unit. */
            const double scale = dvec3_length(dmat3_apply(inverse, dvec3_load(part->normals[i])));
            dvec3_store(morph->normals[i], dvec3_scale(dmat3_apply(map, dvec3_load(morph->normals[i])), scale));
            editor->edit->morph_normals = true;
        }
    }
}
