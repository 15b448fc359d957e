/* One repair in progress. */
#pragma once

#include "assets/audit/audit_state.h"
#include "assets/repair/repair.h"

/* How a mesh of the model, which is changed in place, now differs from the file's. */
typedef struct {
    size_t stored_count; /* of vertices; those beyond are copies */
    uint32_t *source;    /* by vertex: the stored one that it comes from; NULL when the mesh is untouched */
    bool *reversed;      /* by triangle; may be NULL */
    bool *reshaded;      /* by vertex: its normal has changed */
    bool normals, tangents, morph_normals;
} mesh_edit;

/* How a map changes. */
typedef struct {
    finding_set channels; /* the faults of whole channels that are undone */
    uint8_t *green;       /* by texel: green is inverted; may be NULL */
    void *bytes;          /* the new file; NULL when it stays as it is */
    size_t size;
} map_edit;

typedef struct {
    const repair_request *request;
    audit_state found;
    mesh_edit *meshes;
    map_edit *maps;                 /* like the audit's */
    repair_result *result;          /* every pass adds its changes and its reasons there */
    repair_files *files;            /* those that this pass writes; their strings are the result's */
    const char *obstacle_to_meshes; /* why they cannot be rewritten; NULL if they can */
} repair_pass;

PRINTF_LIKE(4) void repair_pass_note(repair_pass *job, finding_kind kind, const char *where, const char *format, ...);
/* Adds a sentence to the last change at that place. */
void repair_pass_amend(repair_pass *job, const char *where, const char *sentence);

/* Says why findings of those kinds are left. The first reason given for a kind stands, and must be a constant. */
void repair_pass_leave(repair_pass *job, finding_set kinds, const char *reason);

/* The writers of the copy. */
bool repair_write_gltf(repair_pass *job, error *err);
bool repair_write_obj(repair_pass *job, error *err);
bool repair_write_ply(repair_pass *job, error *err);
bool repair_write_stl(repair_pass *job, error *err);

/* Why the meshes of a PLY file cannot be rewritten; NULL if they can. */
const char *repair_ply_obstacle(const model *asset);
