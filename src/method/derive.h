/* The exact normal of a displacement as GLSL that stands alone: it needs only the user's uniforms. */
#pragma once

#include "draw/traced.h"

/* Whether p, n and uv alone tell how the shape curves. */
bool derive_is_exact_on(shape_kind kind);

/* A commented function of (p, n, uv) with this name, to free(). */
char *derive_function(const draw *d, trace_opts tracing, const char *name, error *err);
