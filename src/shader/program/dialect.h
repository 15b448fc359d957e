/* Every shader is compiled as desktop GLSL of the core profile. This makes older GLSL and GLSL ES mean there what they
 * mean at home. */
#pragma once

#include "shader/program/compile.h"

/* Goes before a name of the user's that desktop GLSL keeps for itself. */
#define DIALECT_RENAMED "norma_"

typedef struct {
    shader_stage stage;
    int unstated_version; /* of GLSL ES, for text with no #version */
} dialect;

/* Adds the keywords and outputs that a whole shader of `stage` may count on. */
void dialect_add_stage(glsl_source *source, const glsl_source *code, shader_stage stage);

void dialect_append(glsl_source *source, const glsl_source *code, dialect spoken);
