/* Which output is the normal. */
#pragma once

#include "infer/sampling.h"

/* The set of those that are most like one, which is empty if none is. */
result_set outputs_find_normals(rig *r, const shape_spec *base);
