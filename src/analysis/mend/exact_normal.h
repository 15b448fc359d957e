/* The exact normal as functions for a patch to add: the derivative of the shader's own source, which keeps its
 * functions, loops, names and macros. */
#pragma once

#include "analysis/mend/displacing_code.h"

typedef struct {
    const displacing_code *code;
    const char *functions;     /* the derivatives of the shader's own, each after those that it calls; may be "" */
    const char *last_function; /* where the last of the originals starts in the parsed shader's code, or NULL */
    const char *body;          /* lines that compute `slope` from the attributes' derivatives */
    const char *slope;         /* a vec3: how the displaced point moves */
    size_t function_tokens;    /* in `functions` */
    double step;               /* of its differences, or 0 if it takes none */

    /* The derivatives of attributes that `body` reads. */
    struct {
        const char *declared, *values[2]; /* as "vec3 d_position", along each of the two directions */
    } inputs[VARYING_ATTRIBUTES];
    size_t input_count;
    surface_directions directions;

    const char *missing; /* if it could not be written: a note that says what stood in the way, or NULL */
    arena *pool;         /* which holds its text */
} exact_normal;

/* `step` is as in a differentiation. False if it cannot be written, would be too long to read, or would build in a
 * shape that is only a guess. */
bool exact_normal_write(exact_normal *out, const displacing_code *code, double step, arena *pool);
