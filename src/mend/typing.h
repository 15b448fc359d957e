/* Which expressions are floats, vectors or matrices that may be read in place. Their sizes are left to the compiler. */
#pragma once

#include "mend/outline.h"

typedef struct {
    text_span name;
    bool gives_floats;
    unsigned outputs; /* a bit for each parameter that is written */
} signature;

/* What has been declared so far. Members of all structs are kept together. */
typedef struct {
    const scoped_name *scope, *members;
    LIST(signature) functions;
    LIST(text_span) macros; /* those with parameters */
} typing;

/* Sets `dimensions` throughout the tree. What is written to, or given to a macro, is left at -1. */
void typing_apply(const typing *known, expression_node *node);

bool typing_is_floats(text_span type);

/* Whether it names nothing but types. */
bool typing_is_literal(const expression_node *node);

/* The innermost of that name, or NULL. */
const scoped_name *typing_find(const scoped_name *scope, text_span name);
