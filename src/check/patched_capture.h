/* Which of a capture's programs a patch changes. A program is a draw's two shaders. */
#pragma once

#include "analysis/mend/patch.h"
#include "input/capture/shaders.h"

/* `earlier` and the result have a key for each program that is changed, and as its value what that becomes. The result
 * leaves out those that an earlier patch changes in just the same way. It is NULL, with `why`, if the patch harms a
 * shader, or if an earlier patch changes its program in another way, since the two might undo each other. */
json_t *patched_capture_programs(const capture *from, shader_cache *shaders, const source_patch *changes,
                                 const json_t *earlier, error *why);

/* Whether the program of a frame's draw is among those. */
bool patched_capture_has_draw(const json_t *programs, const json_t *listed);
