/* A probe is a shader that is traced with some inputs left open, so that it can be run with those changed to see what
 * responds. It also knows which inputs each of its values rests on. */
#pragma once

#include "shader/program/program.h"
#include "shader/tape/trace.h"

/* A set of what a value rests on. The bits below these are the probe's inputs, in order. */
typedef uint64_t dependencies;
enum { MOST_PROBE_INPUTS = 59 };
#define FROM_CAPPED_LOOP ((dependencies)1 << 59) /* a loop that may run for longer than it was unrolled */
#define FROM_TEXTURE ((dependencies)1 << 60)
#define FROM_UNREAD ((dependencies)1 << 61)  /* a texture whose values are not known */
#define FROM_ACROSS ((dependencies)1 << 62)  /* dFdx and its kin */
#define FROM_PATTERN ((dependencies)1 << 63) /* a wave, or the cells of noise */
#define FROM_INPUTS (FROM_CAPPED_LOOP - 1)

typedef struct {
    const shader_variable *variable;
    size_t first; /* among the tape's inputs */
} probe_input;

typedef struct {
    const module *module;
    tape *tape;
    ref *memory; /* after the shader has run */
    LIST(probe_input) inputs;
    dependencies *dependencies; /* of each node */
    trace_result loops;
} probe;

typedef struct {
    const module *module;
    const uniforms *values;                         /* what has none is zero */
    const image *placeholder;                       /* lookups in it are FROM_UNREAD; may be NULL */
    bool (*varies)(const shader_variable *uniform); /* which uniforms to make inputs too; may be NULL */
    uint32_t loop_cap;                              /* how far a loop whose length varies is unrolled */
    call_watcher watcher;                           /* optional */
} probe_request;

/* The shader's own inputs are the probe's. Call probe_free whether or not it succeeds. */
bool probe_create(probe *p, const probe_request *request, error *err);
void probe_free(probe *p);

/* The scalars of an output, or NULL if the shader has none of that name. */
const ref *probe_output(const probe *p, const char *name);

dependencies probe_dependencies(const probe *p, const ref *refs, size_t count);

/* The bit of the input of that name, or 0. */
dependencies probe_input_bit(const probe *p, const char *name);

/* Gives the `variable->count` scalars of input number `input` at one point. It may be called on any thread. */
typedef void probe_feeder(const void *context, size_t point, size_t input, double *scalars);

/* Nodes that are given values, in place of those that the shader computes. */
typedef struct {
    const ref *nodes;
    size_t count;
    const float *values; /* `count` for each point */
    size_t stride;       /* from one point's values to the next's */
} given_nodes;

/* The fp32 values of `refs` at each point, one point after another, to free(). What is unknown is NaN. */
float *probe_evaluate(const probe *p, const ref *refs, size_t count, size_t points, probe_feeder *feed,
                      const void *context, given_nodes given);
