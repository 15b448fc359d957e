/* The size of plane or sphere that a shader's normal has built in. */
#pragma once

#include "input/infer/surface_estimate.h"

typedef double error_estimator(open_shader *shader, const shape_spec *base, size_t output);

/* The shape at the size where the output is least wrong, beside the surface's bend. It may still be wrong there. */
shape_spec fitted_size(open_shader *shader, const shape_spec *base, size_t output, error_estimator *error_on);
