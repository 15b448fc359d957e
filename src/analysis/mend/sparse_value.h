/* GLSL values as text, with those components known that are 0 or 1, so that arithmetic can leave them out:
 *
 *     dot(direction, vec2(1.0, 0.0)) * k + 0.0 * x      is written as      direction.x * k */
#pragma once

#include "analysis/mend/formula.h"

/* A scalar is its own first part. */
typedef struct {
    extent size;
    bool has_parts; /* it is known by its components; otherwise only as a `whole` */
    expression_text whole, parts[4];
} sparse_value;

typedef struct {
    formula_cache *formulas;
    arena *pool;
} sparse_writer;

sparse_value sparse_whole(expression_text glsl, extent size);
sparse_value sparse_zero(extent size, arena *pool);
sparse_value sparse_axis(size_t axis, size_t rows);

/* Of a scalar or a vector. A scalar is each of its components. */
expression_text sparse_part(sparse_value v, size_t index, arena *pool);
expression_text sparse_text(sparse_value v, arena *pool);

bool sparse_text_is_zero(expression_text glsl);
bool sparse_text_is_one(expression_text glsl);
bool sparse_is_zero(sparse_value v);

/* The component that a swizzle's letter names. */
size_t sparse_component(char letter);
sparse_value sparse_swizzle(sparse_value v, text_span letters, arena *pool);

/* `v`, with the components that `letters` names taken from `with`. */
sparse_value sparse_assign(sparse_value v, text_span letters, sparse_value with, arena *pool);

/* A vector of those components. False, unless it can be known by its parts without repeating a whole vector's text. */
bool sparse_construct(sparse_value *out, extent size, const sparse_value *arguments, size_t count);

/* `sign` is one of + - * and /. */
sparse_value sparse_operate(const sparse_writer *w, sparse_value a, char sign, sparse_value b);
sparse_value sparse_negate(const sparse_writer *w, sparse_value v);

/* False if neither has a component that is 0, so that dot() is the shorter. */
bool sparse_dot(const sparse_writer *w, sparse_value a, sparse_value b, sparse_value *out);
