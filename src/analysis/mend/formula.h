/* An edit's formula: a GLSL expression over single letters, which can be both computed and written out.
 *
 * v is the value that stood at the site, and a, b, c and d are its operands or arguments. w and u are variables in
 * scope, and k is a number. At the site `cross(t, n)`, the formula "cross(b, a)" is written as `cross(n, t)`, and
 * "w * v" may be `normalMatrix * cross(t, n)`. */
#pragma once

#include "analysis/mend/expression.h"
#include "shader/tape/tape.h"

#define FORMULA_LETTERS "vabcdwuk"
enum {
    SLOT_SELF,
    SLOT_CHILD,
    MOST_CHILDREN = 4,
    SLOT_NAMED = SLOT_CHILD + MOST_CHILDREN,
    SLOT_NUMBER = SLOT_NAMED + 2,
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

/* A formula on a tape of its own, for operands of given sizes. Input i is scalar inputs[i] % 16 of slot inputs[i] / 16.
 */
typedef struct compiled_formula {
    extent sizes[SLOT_COUNT];
    tape *tape; /* NULL if the formula does not fit those sizes, or does not give the size of v */
    tape_value result;
    LIST(ref) steps;
    uint8_t *inputs; /* for each of the tape's */
    struct compiled_formula *next;
} compiled_formula;

typedef struct formula {
    const char *glsl;
    expression_node *tree;
    bool uses[SLOT_COUNT];
    compiled_formula *compiled;
    struct formula *next;
} formula;

/* Keeps each formula once. Start it zeroed. */
typedef struct {
    formula *buckets[256];
    arena pool;
} formula_cache;

formula *formula_cache_get(formula_cache *formulas, const char *glsl);
void formula_cache_free(formula_cache *formulas);

/* NULL where GLSL would not compile it in the place of v. */
const compiled_formula *formula_compile(formula_cache *formulas, formula *of, const extent sizes[SLOT_COUNT]);

/* Text with the precedence of its outermost operator. */
typedef struct {
    const char *glsl;
    expression_precedence precedence;
    bool is_scalar;
} expression_text;

/* With no more brackets than it needs. */
expression_text formula_write(const formula *of, const expression_text slots[SLOT_COUNT], arena *pool);
const char *expression_text_within(expression_text words, expression_precedence needed, arena *pool);

/* Used by formula_compile. Its size has no rows if the tree does not type. */
tape_value formula_trace(tape *t, const expression_node *tree, const tape_value slots[SLOT_COUNT]);

static inline extent extent_of_operation(extent a, extent b) {
    if (a.columns > 1 && b.columns == 1 && b.rows > 1)
        return (extent){a.rows, 1};
    return a.rows > 1 ? a : b;
}
