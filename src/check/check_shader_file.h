/* Takes a vertex shader, of which the flags say little or nothing, to its result. */
#pragma once

#include "check/check_scene.h"

/* As check_scene, and the result also says what was assumed. Sets `*writes_no_normal` if that is why it fails. */
bool check_shader_file(const check_request *request, check_result *out, gl_description *gl, bool *writes_no_normal,
                       error *err);
