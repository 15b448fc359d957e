/* The repair of one mesh, and its steps. */
#pragma once

#include "assets/repair/repair_pass.h"

#define WINDING_FINDINGS (1u << FINDING_NORMALS_INVERTED | 1u << FINDING_FACES_FLIPPED | 1u << FINDING_INSIDE_OUT)

typedef struct {
    repair_pass *job;
    model_mesh *part;
    mesh_edit *edit;
    audited_mesh audited; /* open, on the mesh as it is now; it shares `marks` with the audit until the mesh changes */
    finding_set severe;   /* what is to be repaired, though it could be meant */
} mesh_editor;

/* Gives each corner the attribute's value in `by_corner`, and copies a vertex where its corners
 * differ. Returns how many vertices changed. */
size_t mesh_editor_set_normals(mesh_editor *editor, float (*by_corner)[3]);
size_t mesh_editor_set_tangents(mesh_editor *editor, float (*by_corner)[4]);

/* Call it before any change. */
void mesh_editor_begin_edit(mesh_editor *editor);

/* The steps. Each notes what it changes, after which `audited` is stale. */
void repair_winding(mesh_editor *editor);
void repair_astray_normals(mesh_editor *editor);
void repair_broken_normals(mesh_editor *editor); /* those that are not finite, or not unit */

/* For normals that missed a transform: the map that they need, and its use on them and on tangents that missed it too.
 */
dmat3 repair_transform_of(const mesh_editor *editor);
void repair_transform_apply(mesh_editor *editor, dmat3 map);
void repair_transform_morphs(mesh_editor *editor, dmat3 map);

/* Brings the normals of morph targets into line with recalculated ones. */
void repair_morph_normals(mesh_editor *editor);

/* `found` is the audit's marks for the mesh. */
void repair_tangents(mesh_editor *editor, mesh_marks found, bitangent_way wanted);
