/* Gives a failing result its suspects and its patch, by running its draws again for mend/. */
#pragma once

#include "check/check.h"
#include "gl/context.h"
#include "scene/scene.h"

/* `result` has a variant for each of the scene's. One that passes only loses the patch of an earlier run. These fail
 * only if a file cannot be written. */
bool mending_for_scene(const check_request *request, const scene *read, gl_context *gl, json_t *result, error *err);
