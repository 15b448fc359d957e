/* A shader's functions as trees of statements over their text, for writing their derivatives. */
#pragma once

#include "analysis/mend/expression.h"

typedef struct variable {
    text_span type, name;
    text_span brackets;         /* of an array; otherwise empty */
    text_span qualified;        /* all that stands before the name, or before the first of several */
    bool is_output, is_uniform; /* the first is also true of `inout` */
    bool varies;                /* over the surface, so that it has a derivative; see varying_values.h */
    struct variable *next;
} variable;

typedef enum {
    STATEMENT_EXPRESSION,
    STATEMENT_DECLARATION, /* of one variable; `float a, b;` is two statements */
    STATEMENT_RETURN,
    STATEMENT_JUMP, /* break, continue, or the label of a case */
    STATEMENT_IF,
    STATEMENT_LOOP, /* or a switch, which `break` leaves likewise */
    STATEMENT_BLOCK,
    STATEMENT_DIRECTIVE,
    STATEMENT_OTHER, /* nested too deeply to read */
} statement_kind;

/* Statements are listed from the last to the first, which is the order in which they are sliced. */
typedef struct statement {
    statement_kind kind;
    text_span span;         /* all of it; for an `if` or a loop, its head */
    text_span tail;         /* the `while (...);` of a `do` loop; otherwise empty */
    expression_node *value; /* may be NULL */
    variable *declares;
    struct statement *body, *otherwise, *previous;
} statement;

typedef struct function {
    text_span type, name, span;
    text_span head; /* all that stands before its name */
    variable *parameters, *locals;
    statement *body;
    bool result_varies;
    variable *attributes; /* copies of those that vary and that it reads for itself, or through a call */
    struct function *previous;
} function;

typedef struct {
    function *functions; /* from the last to the first; prototypes are left out */
    variable *globals, *members;
    variable *macros; /* those with parameters, by name alone */
} statement_tree;

/* It borrows `code`, and lives in `pool`. Whatever is not understood is passed over. */
statement_tree statement_tree_parse(text_span code, arena *pool);

/* Lists the macros that `code` defines. The tree's own text may have had its directives taken out. */
void statement_tree_add_macros(statement_tree *tree, text_span code, arena *pool);

/* Whether it is an #if, an #ifdef or an #ifndef. */
bool line_opens_conditional(const char *line);

/* Whether it is an #ifndef whose next line defines that macro: an include guard, or a default. */
bool line_opens_guard(const char *line);

/* NULL if none has that name. */
variable *variable_find(variable *list, text_span name);
