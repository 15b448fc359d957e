/* A tape as GLSL. Unless the shader itself needs more, the text is valid from WebGL 1 onwards. */
#pragma once

#include "base/text.h"
#include "shader/tape/tape.h"

/* Appends the statements that compute `outputs`, with nothing dead and nothing twice, and sets `expressions[i]` to an
 * expression for each, kept in `pool`. */
void tape_print(const tape *t, const ref *outputs, size_t count, text *statements, const char **expressions,
                arena *pool);

/* The same for people to read: locals are named after the shader's own variables. Its module must still exist. */
void tape_print_labelled(const tape *t, const ref *outputs, size_t count, text *statements, const char **expressions,
                         arena *pool);
