/* What must be known of a shader's values to write their derivatives: their sizes, and which of them vary over the
 * surface. */
#pragma once

#include "analysis/mend/formula.h"
#include "analysis/mend/statement.h"

/* A place in a shader, as far as it decides what a name means. */
typedef struct {
    const statement_tree *tree;
    function *within;
    text_span code; /* the whole shader, for its macros */
} name_context;

/* NULL for a macro, and for GLSL's own names. A macro that only renames a variable stands for that variable. */
variable *context_find(const name_context *at, text_span name);

/* The variable that an assignment to `target` changes, as `p` for `p.xy`; or NULL. */
variable *context_find_written(const name_context *at, const expression_node *target);

/* The shader's own function that a call is to, or NULL. */
function *context_find_called(const name_context *at, const expression_node *call);

/* Whether the statement, or one within it, declares or assigns to that name, or is a call that is given it. */
bool statement_may_write(const name_context *at, const statement *s, text_span name);

/* Whether any of the statements up to `last` assigns to the variable. */
bool statements_assign(const name_context *at, const statement *last, const variable *v);

bool function_has_outputs(const function *own);

/* Whatever cannot be told, such as a macro, is taken to be a scalar. An array has the size of its elements. */
extent value_size(const name_context *at, const expression_node *node);
extent type_size(text_span type);

/* Whether the result is as large as the largest argument, as with most built-in functions. */
bool call_has_size_of_arguments(const name_context *at, const expression_node *call);

/* Whether it has a derivative other than 0, given the `varies` of each variable. */
bool value_varies(const name_context *at, const expression_node *node);

/* Spreads `varies` from the variables that have it to all that are made from them, in every function, and fills each
 * function's `attributes`. */
void varying_values_spread(const statement_tree *tree, text_span code, arena *pool);
