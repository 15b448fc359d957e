/* One audit in progress, and the two kinds of input it may have. */
#pragma once

#include "audit/audit.h"
#include "audit/inspection.h"

#define SURFACE_FINDINGS                                                                                               \
    (1u << FINDING_NORMALS_NOT_FINITE | 1u << FINDING_NORMALS_NOT_UNIT | 1u << FINDING_NORMALS_INVERTED |              \
     1u << FINDING_FACES_FLIPPED | 1u << FINDING_INSIDE_OUT | 1u << FINDING_NORMALS_DEVIATE)

typedef struct {
    const audit_request *request;
    bool green_down;
    bool for_repair; /* keeps the maps' pictures, and the inspections of faulty surfaces; set it before opening */
    finding_list findings;
    model *asset;        /* NULL for a lone image */
    mesh_marks *marks;   /* by mesh */
    inspection *looks;   /* by mesh */
    const char **places; /* by mesh: its node and its name */
    audited_map *maps;   /* by the model's images, and one for textures that have none; or the lone image */
    size_t map_count;
    error failure; /* why the audit is incomplete, if it is */
} auditing;

/* Reads the request's input and gathers its findings, sorted. Close the job whether or not that succeeds. */
bool auditing_open(auditing *job, const audit_request *request, error *err);
void auditing_close(auditing *job);

/* Holds the findings to the baseline, and moves them into the result. That has no figure yet. */
void auditing_conclude(auditing *job, audit_result *result);

/* The inspection of a mesh in its own material. With `for_repair` it is still open, for the caller to close, if the
 * mesh has one of SURFACE_FINDINGS. */
inspection auditing_take_inspection(auditing *job, size_t mesh_index);

/* The two halves of auditing_open. */
bool auditing_image(auditing *job, error *err);
bool auditing_model(auditing *job, error *err);
