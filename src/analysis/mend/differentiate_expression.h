/* The derivative of one GLSL expression, as text in the shader's own names. That of a variable `p` is `d_p`, and that
 * of a function `f(p)` is `d_f(p, d_p)`. */
#pragma once

#include "analysis/mend/varying_values.h"

/* Start it zeroed but for the first four fields, and free it with differentiation_free. */
typedef struct {
    name_context at;
    const char *prefix; /* of a derivative's name: "d_", unless the shader has such names of its own */
    arena *pool;
    double step; /* if not 0, calls get central differences over this much each way, where those will do */

    bool took_differences;
    LIST(function *) called; /* those whose derivatives the text calls */
    bool reads_texture;      /* it calls the derivative of texture() */
    text_span refused;       /* the first thing that had no derivative. If there is one, the text is of no use */
    size_t work;             /* characters written so far, in drafts too */
    formula_cache formulas;
} differentiation;

void differentiation_free(differentiation *d);
void differentiation_refuse(differentiation *d, text_span what);
bool differentiation_has_called(const differentiation *d, const function *own);

/* Counts `glsl` as work. Nested loops and calls multiply that, so past a bound the function is refused, and this is
 * false. */
bool differentiation_affords(differentiation *d, const char *glsl);

/* Of a value that does not vary, this is a zero of its size. */
expression_text differentiate_expression(differentiation *d, const expression_node *node);

/* The statement that keeps the target's derivative up to date, to stand before the assignment. It has no semicolon, and
 * is NULL if the derivative stays as it is. */
const char *differentiate_assignment(differentiation *d, const expression_node *assignment);

/* A call of the derivative of `called`, which also writes the derivatives of its outputs. */
expression_text differentiate_call(differentiation *d, const expression_node *call, function *called);

/* On one line. */
expression_text differentiation_copy(const differentiation *d, const expression_node *node);
const char *differentiation_copy_span(const differentiation *d, text_span code);
