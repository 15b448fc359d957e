/* Whether a fragment shader covers other pixels, or lies at other depths, than its triangles do. */
#pragma once

#include "draw/roles/cpu_pipeline.h"

/* It discards, or writes its own depth. */
bool coverage_is_shaders_own(const pipeline *p);

/* It discards, or its alpha comes from a texture that has holes. */
bool coverage_is_cut_out(const pipeline *p);
