/* Takes a vertex shader, of which the flags say little or nothing, to its result. */
#pragma once

#include "check/check_scene.h"

/* As check_scene, and the result also says what was assumed. `*normal` says if it fails for want of a normal. */
bool check_shader_file(const check_request *request, check_result *out, gl_description *gl, normal_presence *normal,
                       error *err);
