/* Chooses the output to judge and its space, from what the role finder says of the outputs and from their names. */
#pragma once

#include "draw/draw.h"
#include "input/infer/open_shader.h"

/* The outputs that are most like a normal. The set is empty if none is. */
result_set normal_output_choose(open_shader *shader, const shape_spec *base);

/* Assigns the matrices that the output needs and gl_Position does not. `space` is the one that it is known to be in, or
 * -1. Returns one that is taken for a normal matrix but could as well be the model's, or NULL. */
shader_input *normal_output_assign_matrices(open_shader *shader, const shape_spec *base, size_t output, int space);

/* The last space that the output's matrices take it to: SPACE_OBJECT if there are none. */
coordinate_space normal_output_space(open_shader *shader, const shape_spec *base, size_t output);
