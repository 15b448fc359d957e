/* The part of a vertex shader that displaces: main(), up to where the point meets the model's and the camera's
 * matrices. Its variables are marked as varying or not. */
#pragma once

#include "analysis/mend/differentiate_expression.h"
#include "analysis/mend/line_origin.h"
#include "analysis/mend/surface_directions.h"

/* It lives in the pool that it was read with, and must not move. */
typedef struct {
    /* These are filled in before it is read. */
    const parsed_shader *parsed;
    const shape *base;
    bool shape_is_guessed;
    bool shape_is_in_doubt; /* it is guessed, and the shader's own normal does not bear it out */
    bool suits_any_shape;   /* as in a mend_request */
    bool normal_is_idle;    /* neither the position nor the judged normal rests on the normal attribute */

    statement_tree tree;
    name_context at;              /* within main() */
    const statement *last;        /* of those that run before `point` is taken */
    const expression_node *point; /* a vec3, or a vec4 that starts with one */
    const variable *model_matrix; /* if the point is in the world's space; NULL if it is in the object's */
    const char *prefix;           /* for the names of derivatives */

    variable *attributes[VARYING_ATTRIBUTES]; /* each is NULL if the shader lacks it */
    bool reads[VARYING_ATTRIBUTES];           /* whether the point's derivative rests on that of each */
    bool v_runs_down;

    /* Places in the parsed shader's code, or NULL. */
    const char *users_main;      /* where it starts, if the user wrote it */
    const char *statement_place; /* before which a statement can set a normal that the user has left to the engine */
    const char *copy;            /* the text that the tree is over, which has the same offsets as that code */
} displacing_code;

/* False if main() does not end by assigning gl_Position, or that does not vary. */
bool displacing_code_read(displacing_code *out, const draw *d, line_origin_cache *known, arena *pool);

/* Of those that stand right in main(), the statement that holds that place in the parsed shader's code; or NULL. */
const statement *displacing_code_find_statement(const displacing_code *code, const char *at);

/* Refuses text that a patch may not add: it calls a function that writes to a global variable, which could change an
 * output that no proof looks at, or it has a name that norma put in, which the user's engine would not know. */
void displacing_code_vet(const displacing_code *code, const char *added, differentiation *derived);
