/* From a raw draw and its roles to draws that can be judged. */
#pragma once

#include "draw/frame_spec.h"
#include "draw/roles/roles.h"

/* The mesh before its shader moves it, with a copy for each instance, and the streams that go with it. */
typedef struct {
    shape *base;
    stream *streams;
    bool *mirrored_instances; /* as in a draw */
} rest_mesh;

rest_mesh rest_mesh_create(const roles *found);
void rest_mesh_free(rest_mesh *rest);

/* In the candidate's space. `output` is the candidate's, for GL to compute it, or NULL for the traced shaders to. */
normal_binding bind_normal(const roles *found, const normal_candidate *candidate, const char *output);

/* Its world is the candidate's space, with the eye at the origin. It borrows from all three. */
draw bind_call(const roles *found, const rest_mesh *rest, const normal_candidate *candidate, const char *name);

/* The camera that the call's own matrices make, in that world. */
camera_spec bind_camera(const roles *found, const normal_candidate *candidate);
