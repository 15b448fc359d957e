/* The repair of one mesh, and its steps. */
#pragma once

#include "assets/repair/repair_pass.h"

typedef struct {
    repair_pass *job;
    model_mesh *part;
    mesh_edit *edit;
    audited_mesh audited; /* open, on the mesh as it is now; it shares `marks` with the audit until the mesh changes */
    finding_set severe;   /* what is to be repaired, though it could be meant */
} mesh_editor;

/* Gives each corner the attribute's value in `by_corner`, `width` floats each, and copies a vertex where its corners
 * differ. Returns how many vertices changed. */
size_t mesh_editor_set_normals(mesh_editor *editor, float (*by_corner)[3]);
size_t mesh_editor_set_tangents(mesh_editor *editor, float (*by_corner)[4]);

/* Call it before any change. */
void mesh_editor_begin_edit(mesh_editor *editor);

/* Returns whether it changed the mesh, after which `audited` is stale. */
bool repair_winding(mesh_editor *editor);

void repair_normals(mesh_editor *editor);

/* Brings the normals of morph targets into line with changed ones. */
void repair_morph_normals(mesh_editor *editor);

/* `found` is the audit's findings for the mesh, and `faulty` says which triangles have those on tangents. */
void repair_tangents(mesh_editor *editor, mesh_marks found, bitangent_way was, bitangent_way wanted);
