/* The head of a GLSL declaration, as both parsers of a shader's text read it. */
#pragma once

#include "analysis/mend/expression.h"

/* A declaration up to its first name, and the brackets after that. */
typedef struct {
    text_span type, constant, name; /* `constant` is the keyword, if it is there */
    int dimensions;
    bool is_output, is_uniform;
} declared;

/* `type` is empty unless two names followed each other. */
declared declaration_take_head(token_cursor *in);

/* Passes over an array's brackets, and returns how many pairs there were. */
int declaration_take_dimensions(token_cursor *in);
