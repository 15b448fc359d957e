/* A captured frame may catch a shader while it bends nothing. A scene's author is then asked for other values, but a
 * program's values are its own, so norma tries others itself. */
#pragma once

#include "analysis/analyse.h"

/* For a frame of one draw that has passed. Returns a doubt of that pass if a uniform at rest hides stale normals, and
 * otherwise NULL. Only a normal that the vertex shader writes out can be run again at other values. `projection` names
 * the outermost matrix, and may be NULL. */
const char *away_from_rest_doubt(const evaluated_frame *frame, const analysis_request *request, const char *projection,
                                 arena *pool);
