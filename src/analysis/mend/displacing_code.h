/* The part of a vertex shader that displaces: main(), up to where the point meets the model's and the camera's
 * matrices. */
#pragma once

#include "analysis/mend/line_origin.h"
#include "analysis/mend/varying_values.h"
#include "draw/draw.h"

/* It lives in the pool that it was read with, and must not move. */
typedef struct {
    statement_tree tree;
    name_context at;              /* within main() */
    const statement *last;        /* of those that run before `point` is taken */
    const expression_node *point; /* a vec3, or a vec4 that starts with one */
    const variable *model_matrix; /* if the point is in the world's space; NULL if it is in the object's */

    /* Places in the parsed shader's code, or NULL. */
    const char *users_main;      /* where it starts, if the user wrote it */
    const char *statement_place; /* before which a statement can set a normal that the user has left to the engine */
    const char *copy;            /* the text that the tree is over, which has the same offsets as that code */
} displacing_code;

/* False if main() does not end by assigning gl_Position. */
bool displacing_code_read(displacing_code *out, const draw *d, const parsed_shader *parsed, line_origin_cache *known,
                          arena *pool);
