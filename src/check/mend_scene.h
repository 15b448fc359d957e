/* Chooses what mend/ works on for a scene: the object at fault, under each variant that a patch must pass. */
#pragma once

#include "check/check_scene.h"
#include "draw/gl/context.h"
#include "input/scene/scene.h"

/* `result` has a variant for each of the scene's. It
 * fails only if a file cannot be written. */
bool mend_scene(const check_request *request, const scene *read, gl_context *gl, check_result *result, error *err);
