/* Which expressions are floats, vectors or matrices that may be read in place. Their sizes are left to the compiler. */
#pragma once

#include "analysis/mend/parsed_shader.h"

typedef struct {
    text_span name;
    bool gives_floats;
    unsigned outputs;  /* a bit for each parameter that is written */
    const char *types; /* of its result and its parameters, to compare */
} signature;

/* What has been declared so far. Members of all structs are kept together. */
typedef struct {
    const scoped_name *scope, *members;
    LIST(signature) functions;
    LIST(text_span) macros; /* those with parameters */
} symbol_table;

/* Sets `dimensions` throughout the tree. What is written to, or given to a macro, is left at -1. */
void expression_types_assign(const symbol_table *known, expression_node *node);

bool type_holds_floats(text_span type);

/* Whether it names nothing but types. */
bool expression_is_literal(const expression_node *node);

/* The innermost of that name, or NULL. */
const scoped_name *scope_find(const scoped_name *scope, text_span name);
