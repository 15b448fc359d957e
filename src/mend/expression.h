/* GLSL's expressions as trees over their text. The compiler has accepted that text, so nothing here reports errors. */
#pragma once

#include "base/memory.h"
#include "program/token.h"

typedef enum {
    EXPRESSION_NAME,
    EXPRESSION_NUMBER,
    EXPRESSION_CALL,
    EXPRESSION_FIELD, /* a swizzle or a member */
    EXPRESSION_INDEX,
    EXPRESSION_UNARY,
    EXPRESSION_BINARY,
    EXPRESSION_CHOICE,
    EXPRESSION_ASSIGNMENT,
    EXPRESSION_OTHER, /* a sequence, an increment, an array's constructor */
} expression_kind;

/* How tightly an expression holds together, loosest first. */
typedef enum { HOLD_ANY, HOLD_CHOICE, HOLD_COMPARISON, HOLD_SUM, HOLD_PRODUCT, HOLD_SIGN, HOLD_ATOM } expression_hold;

typedef struct expression_node {
    expression_kind kind;
    expression_hold hold;
    text_span span;  /* without the brackets round it */
    text_span outer; /* with them */
    text_span word;  /* its name, number, field or operator */
    struct expression_node *parent, *first, *next;

    /* Filled in by outline.c. */
    int dimensions; /* 0 for a float, a vector or a matrix; more for arrays of those; -1 for all else */
    int site;       /* among the outline's sites, or -1 */
} expression_node;

typedef struct {
    text_span rest, token; /* `token` is the next one, and is empty at the end */
    const char *passed;    /* the end of the one before */
    int depth;
    arena *pool;
} lexer;

lexer lexer_start(text_span code, arena *pool);
text_span lexer_take(lexer *in);
bool lexer_accept(lexer *in, const char *token);

/* Past the bracket that closes the one just taken. */
void lexer_close(lexer *in);

/* NULL when none starts here. The second also takes commas. */
expression_node *expression_parse(lexer *in);
expression_node *expression_parse_sequence(lexer *in);

/* NULL past the last. */
expression_node *expression_child(const expression_node *of, size_t index);
size_t expression_child_count(const expression_node *of);

/* The least hold that may stand in its place with no brackets added. */
expression_hold expression_needs(const expression_node *place);
