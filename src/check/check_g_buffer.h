/* What becomes of a normal between the draw that writes it to a G-buffer and the pass that lights it. A capture does
 * not say which texture a draw went to, so what looks wrong there is inconclusive. */
#pragma once

#include "check/judge_call.h"
#include "draw/roles/g_buffer.h"

/* For each judged call of a frame in turn. `written` starts empty, and gathers what the calls have written. */
void check_g_buffer(judged_call *judged, normal_encodings *written);
