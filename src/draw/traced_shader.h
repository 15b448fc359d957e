/* A draw's shader on a tape. */
#pragma once

#include "draw/uniform_values.h"
#include "shader/program/vertex_layout.h"
#include "shader/tape/trace.h"

/* Which uniforms stay names, for text that a user will paste. */
typedef enum { SYMBOLIC_NONE, SYMBOLIC_FLOATS, SYMBOLIC_ALL } symbolic_uniforms;

typedef struct {
    uint32_t loop_cap;   /* how far a loop of varying length is unrolled */
    bool hide_constants; /* see tape.hidden_zero */
    bool relaxed;        /* see tape.relaxed */
    symbolic_uniforms symbolic;
} trace_opts;

#define TRACE_DEFAULT_OPTS ((trace_opts){.loop_cap = 16})

/* An input of the tape that has a value at each vertex, and none between them. */
typedef struct {
    size_t input;       /* its index among the tape's inputs */
    const stream *from; /* NULL for gl_VertexID (component 0) and gl_InstanceID (component 1) */
    size_t component;
} held_input;

/* The tape's first inputs are those of program/vertex_layout.h. */
typedef struct {
    tape *tape;
    const program *stage;
    ref inputs[INPUT_COUNT];
    LIST(held_input) held;
    ref position[4]; /* as for draw_position_to_world, then gl_Position's other component. For relief, the height */
    ref normal[3];   /* if `has_normal` */
    bool has_normal;
    trace_result loops;
} traced;

/* `stage` is the draw's vertex shader or its relief. `out` is there to free even on failure. */
bool traced_create(traced *out, const draw *d, const program *stage, const uniforms *values, trace_opts opts,
                   error *err);
void traced_free(traced *surface);

/* For a shader that only the driver runs, which would cut an endless loop short without a word. */
bool traced_check_ends(const draw *d, const program *stage, const uniforms *values, trace_opts opts, error *err);

/* Counting vertices through all instances. */
static inline word traced_held_value(const draw *d, const held_input *held, size_t vertex) {
    if (held->from)
        return ((const word *)draw_element(d, held->from, vertex))[held->component];
    size_t each = draw_instance_vertices(d);
    return (word){.u = (uint32_t)(held->component ? vertex / each : vertex % each)};
}

/* Appends the position's derivatives along t and b, in terms of the rates among the inputs. */
void traced_differentiate(traced *surface, ref along[2][3]);

/* Fails if the derivatives took the tape past its limit. */
bool traced_check_length(const traced *surface, error *err);

/* Whether the position depends on any held input. */
bool traced_holds_inputs(const traced *surface);

/* shaders/differentiated.vert round a tape that holds no inputs. Its samplers are added to `values`. */
glsl_source traced_to_shader(traced *surface, uniforms *values);
