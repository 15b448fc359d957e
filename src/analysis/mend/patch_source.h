/* Makes a patch in the text of a shader, which is what a proof runs. */
#pragma once

#include "analysis/mend/patch.h"
#include "shader/program/program.h"

/* A copy with the changes made, wherever it holds the text that they change. */
glsl_source patch_source(const source_patch *p, const glsl_source *source);

/* A shader from a WGSL file, compiled with the changes to that file made. NULL if it then does not compile. */
program *patch_wgsl(const source_patch *p, const program *own, shader_stage stage);
