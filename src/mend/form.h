/* The form of an edit: a GLSL expression over single letters, which can be both computed and written out.
 *
 * v is the value that stood there, and a, b, c and d are its operands or arguments. w and u are variables in scope, and
 * k is a number. */
#pragma once

#include "mend/expression.h"
#include "tape/tape.h"

#define FORM_LETTERS "vabcdwuk"
enum {
    SLOT_SELF,
    SLOT_CHILD,
    MOST_CHILDREN = 4,
    SLOT_DONOR = SLOT_CHILD + MOST_CHILDREN,
    SLOT_NUMBER = SLOT_DONOR + 2,
    SLOT_COUNT
};

/* A float is 1 x 1, and a vector has one column. No rows: there is no such value. */
typedef struct {
    uint8_t rows, columns;
} extent;

static inline size_t extent_count(extent of) { return (size_t)of.rows * of.columns; }

/* Its scalars go column by column. */
typedef struct {
    extent size;
    ref scalars[16];
} tape_value;

/* A form on a tape of its own, for operands of given sizes. Input i is scalar i % 16 of slot i / 16. */
typedef struct recipe {
    extent sizes[SLOT_COUNT];
    tape *tape; /* NULL if the form does not fit those sizes, or does not give the size of v */
    tape_value result;
    LIST(ref) steps;
    uint8_t *inputs; /* for each of the tape's */
    struct recipe *next;
} recipe;

typedef struct form {
    const char *glsl;
    expression_node *tree;
    bool uses[SLOT_COUNT];
    recipe *recipes;
    struct form *next;
} form;

/* Keeps each form once. Start it zeroed. */
typedef struct {
    form *buckets[256];
    arena pool;
} form_shelf;

form *form_named(form_shelf *shelf, const char *glsl);
void form_shelf_free(form_shelf *shelf);

/* NULL where GLSL would not compile it in the place of v. */
const recipe *form_recipe(form_shelf *shelf, form *of, const extent sizes[SLOT_COUNT]);

/* Text with the hold of its outermost operator. */
typedef struct {
    const char *glsl;
    expression_hold hold;
    bool is_scalar;
} phrase;

/* With no more brackets than it needs. */
phrase form_write(const form *of, const phrase slots[SLOT_COUNT], arena *pool);
const char *phrase_within(phrase words, expression_hold needed, arena *pool);

/* Used by form_recipe. Its size has no rows if the tree does not type. */
tape_value form_trace(tape *t, const expression_node *tree, const tape_value slots[SLOT_COUNT]);
