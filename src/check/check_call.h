/* Judges one lit draw call of a capture. Its roles may leave several candidates for its normal, each in some space, and
 * that normal is right if any of them is. If it lights with several normals, all must be right. */
#pragma once

#include "analysis/analyse.h"
#include "draw/roles/bind_call.h"

#define CAPTURED_VARIANT "captured"

typedef struct {
    roles *found;
    const char *name; /* of the draw */
    gl_context *gl;
    double tolerance;
    bool strict;
    known_maps *maps;
} call_check_request;

/* The call as one candidate binds it, and what was found. */
typedef struct {
    const normal_candidate *candidate;
    draw draw;
    variant_spec variant;
    lit_part lit;
    evaluated_frame *frame;
    analysis done;
} bound_call;

typedef struct {
    rest_mesh rest;
    bound_call *chosen;  /* the first candidate that fits the surface, or else the first of all */
    const char *warning; /* may be NULL */
} call_check;

/* `out` borrows what the request points to, and is there to free even on failure. */
bool check_call(const call_check_request *request, call_check *out, error *err);
void call_check_free(call_check *checked);

judging_standard call_check_standard(const call_check_request *request);
