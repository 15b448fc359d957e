/* What deriving for a displace() and for a whole shader share. */
#pragma once

#include "analysis/derive/derive.h"

typedef struct {
    const draw *draw;
    trace_opts tracing;
    traced surface;
    bool only_for_its_shape; /* which takes fewer operations than a normal for any */
    bool uses_n, uses_uv, has_fixed_integers;
    ref base_normal[3]; /* the input's, unless the caller knows it to be constant */
    ref normal[3];      /* of any length */
} derivation;

/* Fills `surface`, with the user's uniforms left as names. It is there to free even on failure. */
bool derivation_trace(derivation *d, error *err);

/* Fills `normal` from the surface's `position`. `whose` and `at` are for the error if the shape's curvature is needed
 * and not known. */
bool derivation_differentiate(derivation *d, const char *whose, location at, error *err);

/* Comment lines that say where the result holds. */
void derivation_describe(const derivation *d, text *out);

/* The statements of the function, and its closing brace. */
void derivation_print(derivation *d, text *out);
