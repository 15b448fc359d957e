/* Makes a draw call of a shader and the values that were chosen for it, and asks the role finder about its outputs. */
#pragma once

#include "draw/roles/outputs.h"
#include "input/infer/open_shader.h"

/* Each of these draws a sample of `base`, with every matrix the identity unless it says otherwise. */

/* Writes a role for each of the shader's outputs, with the mesh moved by `offset`. */
void guessed_draw_find_roles(open_shader *shader, const shape_spec *base, dvec3 offset,
                             output_role roles[MOST_OUTPUTS]);

/* With the camera turned, finds whether the output is in SPACE_VIEW or SPACE_WORLD. It need not be a right normal.
 * False if it is in neither, as when the view is applied to it twice, or if it has no direction. */
bool guessed_draw_find_space(open_shader *shader, const shape_spec *base, size_t output, coordinate_space *space);
