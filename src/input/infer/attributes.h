/* Chooses which attributes are given the mesh's positions, normals, uvs and tangents. */
#pragma once

#include "input/infer/open_shader.h"

/* Sets the `role` of each that fits one. Returns another attribute that could as well be the normal, or NULL. */
const shader_input *attributes_assign(open_shader *shader);
