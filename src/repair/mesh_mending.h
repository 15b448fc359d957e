/* The mending of one mesh, and its steps. */
#pragma once

#include "repair/repairing.h"

typedef struct {
    repairing *job;
    model_mesh *part;
    mesh_edit *edit;
    inspection look;   /* open, on the mesh as it is now; it shares `marks` with the audit until the mesh changes */
    finding_set grave; /* what is to be mended, though it could be meant */
} mesh_mending;

/* Gives each corner the attribute's value in `by_corner`, `width` floats each, and copies a vertex where its corners
 * differ. Returns how many vertices changed. */
size_t mending_set_normals(mesh_mending *mending, float (*by_corner)[3]);
size_t mending_set_tangents(mesh_mending *mending, float (*by_corner)[4]);

/* Call it before any change. */
void mending_begin_edit(mesh_mending *mending);

/* Returns whether it changed the mesh, after which `look` is stale. */
bool mend_winding(mesh_mending *mending);

void mend_normals(mesh_mending *mending);

/* Brings the normals of morph targets into line with changed ones. */
void mend_morph_normals(mesh_mending *mending);

/* `found` is the audit's findings for the mesh, and `faulty` says which triangles have those on tangents. */
void mend_tangents(mesh_mending *mending, mesh_marks found, bitangent_way was, bitangent_way wanted);
