/* Makes a patch in the text of a shader, which is what a proof runs. */
#pragma once

#include "analysis/mend/patch.h"

/* A copy with the changes made, wherever it holds the text that they change. */
glsl_source patch_source(const source_patch *p, const glsl_source *source);
