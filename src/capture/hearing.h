/* Judges one lit draw, in each of its readings until one passes. */
#pragma once

#include "check/vertices.h"
#include "roles/casting.h"

typedef struct {
    const roles *found;
    const char *name;
    gl_context *gl;
    double tolerance;
    bool strict;
} hearing_request;

typedef struct {
    verdict status;
    json_t *variant;
    const reading *reading; /* the first that passed, or else the first */
    rest_mesh rest;
    vec4_array *clip;
    float *angles; /* for each vertex, or with `faceted` for each triangle */
    bool faceted;
} hearing;

#define CAPTURED_VARIANT "captured"

/* Call hearing_free whether or not it succeeds. */
bool hearing_hold(hearing *h, const hearing_request *request, error *err);
void hearing_free(hearing *h);
