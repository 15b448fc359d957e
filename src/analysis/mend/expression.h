/* GLSL's expressions as trees over their text. The compiler has accepted that text, so nothing here reports errors. */
#pragma once

#include "base/memory.h"
#include "shader/program/token.h"

typedef enum {
    EXPRESSION_NAME,
    EXPRESSION_NUMBER,
    EXPRESSION_CALL,
    EXPRESSION_FIELD, /* a swizzle or a member */
    EXPRESSION_INDEX,
    EXPRESSION_UNARY,
    EXPRESSION_BINARY,
    EXPRESSION_TERNARY,
    EXPRESSION_ASSIGNMENT,
    EXPRESSION_OTHER, /* a sequence, an increment, an array's constructor */
} expression_kind;

/* Of an expression's outermost operator, lowest first. */
typedef enum {
    PRECEDENCE_ANY,
    PRECEDENCE_TERNARY,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_PRIMARY
} expression_precedence;

typedef struct expression_node {
    expression_kind kind;
    expression_precedence precedence;
    text_span span;  /* without the brackets round it */
    text_span outer; /* with them */
    text_span word;  /* its name, number, field or operator */
    struct expression_node *parent, *first, *next;

    /* Filled in by parsed_shader.c. */
    int dimensions; /* 0 for a float, a vector or a matrix; more for arrays of those; -1 for all else */
    int site;       /* among the parsed shader's sites, or -1 */
} expression_node;

/* A place in a shader's tokens, with one token of lookahead. */
typedef struct {
    text_span rest, token; /* `token` is the next one, and is empty at the end */
    const char *passed;    /* the end of the one before */
    int depth;
    arena *pool;
} token_cursor;

token_cursor cursor_start(text_span code, arena *pool);
text_span cursor_take(token_cursor *in);
bool cursor_accept(token_cursor *in, const char *token);

/* Past the bracket that closes the one just taken. */
void cursor_skip_to_close(token_cursor *in);

/* NULL when none starts here. The second also takes commas. */
expression_node *expression_parse(token_cursor *in);
expression_node *expression_parse_sequence(token_cursor *in);

/* NULL past the last. */
expression_node *expression_child(const expression_node *of, size_t index);
size_t expression_child_count(const expression_node *of);

/* The lowest precedence that may stand in its place with no brackets added. */
expression_precedence expression_needed_precedence(const expression_node *place);
