/* Programs, and running a vertex shader for its outputs. */
#pragma once

#include "draw/gl/context.h"
#include "shader/program/source.h"
#include "shader/program/uniform.h"

enum { GL_MOST_FEEDBACK_OUTPUTS = 3 };

typedef struct gl_program gl_program;

typedef struct {
    const glsl_source *vertex, *fragment; /* `fragment` may be NULL */
    const char *
        captured[GL_MOST_FEEDBACK_OUTPUTS]; /* the vertex outputs that gl_transform_feedback reads; the rest are NULL */
} gl_program_spec;

/* The context keeps it, and gives the same one for the same text. The driver's first error is at the user's line. */
const gl_program *gl_get_program(gl_context *gl, const gl_program_spec *spec, error *err);

/* Whether the uniform or attribute is still there after the driver has dropped dead code. */
bool gl_program_uses(gl_context *gl, const gl_program *program, const char *name);

/* 32-bit values for one attribute, inside an array with a record of `stride` bytes for each vertex. */
typedef struct {
    const char *name;
    const void *array;
    size_t stride, offset;
    int components, columns; /* a matrix has `components` in each column */
    bool integers;
    unsigned divisor; /* if not 0, a record serves that many instances instead */
} gl_attribute;

/* Start it zeroed, and free(attributes.items). */
typedef struct {
    LIST(gl_attribute) attributes;
    size_t count, instances;
} gl_vertices;

/* Runs the vertex shader once on each vertex of each instance. `outputs[i]` receives `captured[i]`, padded with zeros;
 * it may be NULL. An attribute with no array takes its constant from `values`. */
bool gl_transform_feedback(gl_context *gl, const gl_program *program, const gl_vertices *vertices,
                           const uniforms *values, float (*const outputs[GL_MOST_FEEDBACK_OUTPUTS])[4], error *err);
