/* A mesh as it was before a step of its repair, to measure the step against, and to go back to. */
#pragma once

#include "assets/repair/lighting_proof.h"
#include "assets/repair/mesh_editor.h"

typedef struct {
    model_mesh part; /* only its indices, normals and tangents are its own */
    mesh_edit edit;  /* and only `reversed` and `reshaded` here */
    size_t change_count;
} mesh_snapshot;

mesh_snapshot mesh_snapshot_take(mesh_editor *editor);

/* What has happened to the lighting since. With `through_map`, that is under the mesh's normal map, rightly read. */
lighting_change mesh_snapshot_compare(const mesh_snapshot *snapshot, const mesh_editor *editor, bool through_map);

/* Takes back every change to the mesh since, and its notes. */
void mesh_snapshot_restore(const mesh_snapshot *snapshot, mesh_editor *editor);
void mesh_snapshot_free(mesh_snapshot *snapshot);
