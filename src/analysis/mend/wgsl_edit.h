/* The search edits a WGSL shader's translation. This finds the same edit in the author's own line. */
#pragma once

#include "analysis/mend/line_origin.h"

/* `found` is within one line of the translation, and `place` is that line's origin. The edit that is returned replaces
 * a stretch of `place.text`. It has no `with` if the expression cannot be found there, as when the compiler has folded
 * its constants. Only a proof shows that the two mean the same. */
source_edit wgsl_edit_find(const parsed_shader *parsed, line_origin place, source_edit found, arena *pool);
