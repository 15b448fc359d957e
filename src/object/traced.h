/* An object's shader on a tape. */
#pragma once

#include "object/object.h"
#include "tape/trace.h"

/* The tape's first inputs: the floats of a mesh_vertex, then those of a vertex_rates. */
enum { INPUT_POSITION = 0, INPUT_NORMAL = 3, INPUT_UV = 6, INPUT_TANGENT = 8, INPUT_HANDEDNESS = 11 };
enum { INPUT_TURN = 12, INPUT_SLIDE = 18, INPUT_TWIST = 22, INPUT_COUNT = 28 };

/* Which uniforms stay names, for text that a user will paste. */
typedef enum { SYMBOLIC_NONE, SYMBOLIC_FLOATS, SYMBOLIC_ALL } symbolic_uniforms;

typedef struct {
    tape *tape;
    const program *unit;
    ref inputs[INPUT_COUNT], position[3]; /* for relief, the height three times */
    trace_result loops;
} traced;

/* The tape is there to destroy even on failure. */
bool traced_create(traced *out, const object *o, const program *unit, const uniforms *values,
                   symbolic_uniforms symbolic, error *err);

/* For a shader that only the driver runs, which would cut an endless loop short without a word. */
bool traced_check_ends(const object *o, const program *unit, const uniforms *values, error *err);

/* Appends the position's derivatives along t and b, in terms of the rates among the inputs. */
void traced_differentiate(traced *surface, ref along[2][3]);

/* Fails if the derivatives took the tape past its limit. */
bool traced_check_length(const traced *surface, error *err);

/* shaders/differentiated.vert round the tape, whose samplers are added to `values`. */
glsl_source traced_to_shader(traced *surface, uniforms *values);
