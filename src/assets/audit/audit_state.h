/* One audit in progress, and the two kinds of input it may have. */
#pragma once

#include "assets/audit/audit.h"
#include "assets/audit/audited_mesh.h"

#define SURFACE_FINDINGS                                                                                               \
    (1u << FINDING_NORMALS_NOT_FINITE | 1u << FINDING_NORMALS_NOT_UNIT | 1u << FINDING_NORMALS_INVERTED |              \
     1u << FINDING_FACES_FLIPPED | 1u << FINDING_INSIDE_OUT | 1u << FINDING_NORMALS_DEVIATE |                          \
     1u << FINDING_NORMALS_NOISY)

#define TANGENT_FINDINGS                                                                                               \
    (1u << FINDING_TANGENTS_MISSING | 1u << FINDING_TANGENTS_NOT_UNIT | 1u << FINDING_TANGENTS_DEVIATE |               \
     1u << FINDING_HANDEDNESS_WRONG)

typedef struct {
    const audit_request *request;
    bool green_down;
    bool for_repair; /* keeps the maps' pictures, and the audited meshes of faulty surfaces; set it before opening */
    finding_list findings;
    model *asset;         /* NULL for a lone image */
    mesh_marks *marks;    /* by mesh */
    audited_mesh *meshes; /* by mesh */
    const char **places;  /* by mesh: its node and its name */
    dvec3 *ups;           /* by mesh: which way is up, in its own axes */
    audited_map *maps;    /* by the model's images, and one for textures that have none; or the lone image */
    size_t map_count;
    double *weights;         /* by mesh; see area_weight.h */
    bool reversals_cancel;   /* its bitangents point down wherever a map shows that green does */
    audit_omission left_out; /* its kind is NULL unless the input is not judged */
    error failure;           /* why the audit is incomplete, if it is */
} audit_state;

static inline map_convention audit_state_expected_convention(const audit_state *job) {
    return job->green_down ? MAP_DIRECTX : MAP_OPENGL;
}

/* Reads the request's input and gathers its findings, sorted. Close the job whether or not that succeeds. */
bool audit_state_open(audit_state *job, const audit_request *request, error *err);
void audit_state_close(audit_state *job);

/* Holds the findings to the baseline, and moves them into the result. That has no figure yet. */
void audit_state_conclude(audit_state *job, audit_result *result);

/* A mesh as it was audited in its own material. With `for_repair` it is still open, for the caller to close, if the
 * mesh has one of SURFACE_FINDINGS. */
audited_mesh audit_state_take_mesh(audit_state *job, size_t mesh_index);

/* The two halves of audit_state_open. */
bool audit_image(audit_state *job, error *err);
bool audit_model(audit_state *job, error *err);
