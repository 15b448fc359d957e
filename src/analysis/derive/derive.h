/* The exact normal as GLSL that stands alone: it needs only the user's own uniforms and attributes. */
#pragma once

#include "draw/traced_shader.h"

/* Whether p, n and uv alone tell how the shape curves. */
bool derive_is_exact_on(shape_kind kind);

/* For a draw's displace(): a commented function of (p, n, uv) with this name, to free(). */
char *derive_function(const draw *d, trace_opts tracing, const char *name, error *err);

/* For a whole vertex shader: a commented function with no parameters, to free(), to stand before main(). It gives
 * object space, unless the shader displaces in the world's; `*in_world` says so. */
char *derive_for_shader(const draw *d, const char *name, bool *in_world, error *err);

/* Whether the shader leaves its inputs undeclared, as three.js's do, and so may use any of the others too. */
bool derive_inputs_are_implicit(const program *vertex);
