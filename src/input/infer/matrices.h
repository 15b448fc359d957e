/* Chooses which of the camera's and the object's matrices each matrix of a shader is given. */
#pragma once

#include "input/infer/open_shader.h"

/* The transforms that a matrix may hold. */
enum { HAS_MODEL = 1, HAS_VIEW = 2, HAS_PROJECTION = 4 };

/* Assigns those that lead to gl_Position, and the others where their names say. Leaves every matrix as the identity. */
void matrices_assign(open_shader *shader);

/* Whether any of the results rests on a matrix that holds any of those transforms. */
bool matrices_apply(const open_shader *shader, result_set results, int parts);

/* Whether the shader has a matrix that could carry a normal: one with the model in it, and no projection. */
bool matrices_have_unprojected_model(const open_shader *shader);

/* Sets every matrix that holds the view to that rotation, or to its inverse as its form asks. */
void matrices_set_view(open_shader *shader, dmat3 rotation);

/* A turn about no special axis, in short decimals. */
#define MATRICES_TURN ((dmat3){{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}})
