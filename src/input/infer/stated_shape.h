/* The shape that a script's geometry stands for. */
#pragma once

#include "input/infer/open_shader.h"

/* False if the script gives none, or one that the shader does not bend though it bends another: then the script may do
 * more to it than was understood. */
bool stated_shape_find(open_shader *shader, script_geometry geometry, shape_spec *stated);
