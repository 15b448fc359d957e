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
    vec4_array *positions; /* in the world */
} hearing;

/* At the origin and looking down -Z, so that view space is the world. */
extern const camera hearing_camera;

extern const char *const hearing_space_names[SPACE_OBJECT + 1];

#define CAPTURED_VARIANT "captured"

/* Call hearing_free whether or not it succeeds. */
bool hearing_hold(hearing *h, const hearing_request *request, error *err);
void hearing_free(hearing *h);

typedef struct {
    const char *sources; /* the folder in which the user's own files may hold lines of the shaders */
    const char *out;
    bool tries_edits, fix;
} suspect_search;

/* Adds the lines at fault to the result of a hearing that failed. It fails only if a file cannot be written. */
bool hearing_find_suspects(const hearing *h, const hearing_request *request, const suspect_search *search,
                           json_t *result, error *err);
