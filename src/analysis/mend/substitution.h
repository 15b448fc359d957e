/* The value or the derivative of an expression of main(), as one expression that can stand at another place in it. */
#pragma once

#include "analysis/mend/differentiate_expression.h"
#include "analysis/mend/sparse_value.h"

/* Fill in all but the last two fields. What cannot be written is refused in `derived`. */
typedef struct {
    differentiation *derived;
    const statement *place; /* the last statement before where the text is to stand; may be NULL */

    /* The derivative is along this axis of the position. Other attributes are held still. */
    const variable *position;
    size_t axis;
    const variable *model_matrix; /* if not NULL, the axis is of the position that this has taken to the world */
    const variable *normal;       /* if not NULL, this attribute is written as vec3(0.0, 0.0, 1.0) */

    bool is_under_model_matrix;
    size_t steps;
} substitution;

/* Of an expression that stands after the statement `last`. */
sparse_value substitute_value(substitution *s, const expression_node *node, const statement *last);
sparse_value substitute_derivative(substitution *s, const expression_node *node, const statement *last);
