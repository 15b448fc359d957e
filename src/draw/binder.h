/* Binds a shader's attributes, uniforms, textures and varyings, and traces it.
 *
 * Each variable that the shader reads is bound by the first of these rules that applies:
 *  1. The caller's `bind_open` takes it. That is how a variable stays an input of the tape, to be given values later.
 *  2. It has an entry in `values`, which becomes constants or a texture.
 *  3. It has an initialiser in the shader, and keeps that.
 *  4. It is unset. That makes it zero, as on a GPU, unless the caller gives `describe_unset`. */
#pragma once

#include "shader/tape/trace.h"

typedef struct {
    const module *module;
    const uniforms *values; /* images are borrowed by the tape */
    uint32_t loop_cap;      /* how far a loop whose length varies between points is unrolled */

    /* Either writes the variable's `count` scalars and returns true, or returns false. On entry the scalars are the
     * initialiser's, or zero. It is called once for each variable, in the module's order, and may be NULL. */
    bool (*bind_open)(void *context, const shader_variable *variable, ref *scalars);

    /* If not NULL, an unset variable is OP_UNKNOWN, with the message that this returns. The binder frees it. */
    char *(*describe_unset)(void *context, const shader_variable *variable);
    void *context;
} binder_request;

/* Appends the shader to `t`. Returns the shader's memory after it has run, to free(), or NULL if it cannot be traced.
 * Wherever `loops->overflow` is true, a loop was cut short, and what it computes is wrong. */
ref *binder_trace(tape *t, const binder_request *request, trace_result *loops, error *err);

/* Makes each scalar of the variable a new input of the tape, and returns the index of the first. */
size_t binder_add_inputs(tape *t, const shader_variable *variable, bool smooth, ref *scalars);

tape_type binder_type(const shader_variable *variable);

/* A number as a scalar of that variable. For an integer, one that does not fit in 32 bits gives 0. */
word binder_word(const shader_variable *variable, double number);

/* The reverse: the value of a constant on the tape, such as a scalar of the variable's initialiser. */
double binder_number(const tape *t, const shader_variable *variable, ref constant);
