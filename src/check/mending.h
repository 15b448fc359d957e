/* Gives a failing result its suspects and its patch, by running its draws again for mend/. */
#pragma once

#include "check/check.h"
#include "check/vertices.h"
#include "gl/context.h"
#include "scene/scene.h"

/* `result` has a variant for each of the scene's. One that passes only loses the patch of an earlier run. These fail
 * only if a file cannot be written. */
bool mending_for_scene(const check_request *request, const scene *read, gl_context *gl, json_t *result, error *err);

typedef struct {
    const draw *draw; /* with a normal output, and no fragment shader */
    const vertices_request *judged;
    gl_context *gl;
    const char *search_folder; /* where the user's own files may hold lines of its text */
    const char *out;
    bool fix;
} draw_mending;

/* For a failing result that has its `name`. */
bool mending_for_draw(const draw_mending *asked, json_t *result, error *err);
