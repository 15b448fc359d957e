/* How a vertex shader's 4 x 4 uniforms are chained to gl_Position, found by moving each and watching it move. */
#pragma once

#include "draw/roles/sampled_triangles.h"

enum { LONGEST_CHAIN = 4 };

typedef struct {
    const char *names[LONGEST_CHAIN]; /* outermost first */
    dmat3 to_clip[LONGEST_CHAIN];     /* to clip coordinates, from the space that each matrix takes in */
    size_t length;
    size_t involved;    /* how many matrices gl_Position rests on: these, and any behind a displacement or a blend */
    bool projects_only; /* the outermost has no view in it */
    bool transposed;    /* vectors are multiplied from the left */
    dmat3 from_object;  /* to clip coordinates, through all that is known of the chain */
    /* Skinning with weights that do not sum to 1 gives the outermost matrix a w other than 1. The points are then
     * gl_Position over its product with this row, and are not linear in clip coordinates. */
    bool needs_division;
    double divisor[4];
} matrix_chain;

/* Where no uniform is outermost, `from_object` is measured, and is not finite if that fails too. */
matrix_chain matrix_chain_find(const pipeline *p, const sampling *s);

/* The linear part of a uniform of 9 or 16 numbers. */
dmat3 matrix_linear_part(const uniform *matrix, bool transposed);
