/* An empty test is one that stale normals would pass too, because the shader does not bend this mesh. */
#pragma once

#include "analysis/judge/judge.h"

/* What the user has set on purpose or cannot set. No other value of these is proposed. */
typedef struct {
    bool values; /* of the uniforms, as in a capture, or a sweep that passes through a surface at rest */
    bool shape;  /* as in a capture, whose mesh is the program's own */
} fixed_inputs;

/* Whether stale normals would be off by more than the tolerance anywhere. */
bool empty_test_is_bent(const draw *d, const surface *s, double tolerance);

/* A sentence on why this draw is an empty test, and on what would not be one. NULL if it is a real test, or if the
 * shader bends nothing anyway. */
const char *empty_test_reason(const judge_opts *opts, const judgement *found, fixed_inputs fixed, arena *pool);
