/* The roles of a vertex shader's outputs, for a draw that has no fragment shader to show which of them is lit. */
#pragma once

#include "draw/roles/lighting_normal.h"

typedef struct {
    vector_role role;
    bool is_unit;
    double off_surface[MOST_SPACES]; /* in each space, the mean degrees from its line to that normal */
} output_role;

/* Writes a role for each of the named outputs, which have at least three floats. Whoever made the draw chose its
 * matrices, and so gives its spaces. If the shader cannot be traced or draws no area, every output is VECTOR_OTHER, and
 * 90 degrees off in every space. */
void outputs_find_roles(const gpu_draw *d, const lighting_spaces *spaces, const char *const *names, size_t count,
                        output_role *found);
