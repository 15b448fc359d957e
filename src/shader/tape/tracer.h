/* The state shared by trace.c, which follows control flow, and the trace_*.c files, which each handle one family of
 * instructions. */
#pragma once

#include "shader/tape/trace.h"

enum { MOST_VARYING_INDICES = 4, FIRST_ARGUMENT = 5 /* the word of an OpExtInst */ };

/* A place in memory. Indices that depend on the inputs are kept until it is read or written. */
typedef struct {
    size_t offset;
    uint32_t type;
    struct {
        ref index;
        uint32_t stride, count;
    } varying[MOST_VARYING_INDICES];
    size_t varying_count;
    const module_id *variable; /* that it lies in; may be NULL */
    bool is_in_unsized_array;
} pointer;

/* Reading past `count` gives 0.0, and a single scalar repeats, as for `vector * scalar`. */
typedef struct {
    ref *scalars;
    size_t count;
} value;

static inline ref value_at(value v, size_t index) {
    return v.count == 1 ? v.scalars[0] : index < v.count ? v.scalars[index] : 0;
}

/* The branches taken so far, latest first. NULL is "always". */
typedef struct guard {
    const struct guard *parent;
    ref condition;
    bool negated;
    uint32_t depth;
} guard;

/* One way through the shader, with its own memory, so that a loop counter stays constant inside a varying branch. */
typedef struct {
    const guard *guard;
    ref *memory;
} path;

typedef struct {
    const module *module;
    tape *tape;
    ref **scalars;      /* by id; allocated on first use */
    pointer **pointers; /* likewise */
    uint32_t loop_cap, iterations, call_depth;
    size_t work; /* instructions run and scalars copied */
    trace_result result;
    arena pool;
    error *err;
} tracer;

value tracer_value(tracer *tr, uint32_t id);
pointer *tracer_pointer(tracer *tr, uint32_t id);

static inline value tracer_operand(tracer *tr, instruction in, size_t index) {
    return tracer_value(tr, instruction_word(in, index));
}

/* The rows of a matrix value. */
size_t tracer_rows(const tracer *tr, uint32_t id);

/* trace_branches.c */
path path_fork(tracer *tr, path *from, ref condition);
path path_join(tracer *tr, path earlier, path later);
ref guard_condition(tracer *tr, const guard *below, const guard *above);

/* Each returns false when the instruction is not one of its own. `out` is the result's scalars. */
bool trace_access(tracer *tr, instruction in, ref *memory);
bool trace_arithmetic(tracer *tr, instruction in, value out);
bool trace_builtin(tracer *tr, instruction in, value out, ref *memory);
bool trace_texture(tracer *tr, instruction in, value out);
bool trace_bit_field(tracer *tr, instruction in, value out);
bool trace_bit_builtin(tracer *tr, instruction in, value out, ref *memory);
bool trace_screen_derivative(tracer *tr, instruction in, value out);

/* See the tape's `lookup_placeholders`. `argument` is an id. Always true. */
bool trace_placeholder(tracer *tr, instruction in, uint32_t argument, value out);

void trace_store(tracer *tr, const pointer *to, value from, ref *memory);
ref trace_truncate(tape *t, ref x);
