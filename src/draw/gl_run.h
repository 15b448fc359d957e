/* Running a draw's vertex shaders on GL. */
#pragma once

#include "draw/gl/program.h"
#include "draw/uniform_values.h"
#include "shader/program/vertex_layout.h"

/* What a vertex shader is run on. The other arrays are made when a program first needs them. */
typedef struct {
    size_t count, instances; /* `count` is of all instances together */
    const mesh_vertex *vertices;
    mesh_vertex *owned;
    float (*rates)[INPUT_COUNT - INPUT_RATES];
    float (*derived)[5]; /* the bitangent, then the uv from the top */
} vertex_arrays;

/* The draw's own vertices. */
vertex_arrays vertex_arrays_of(const draw *d);

/* Vertices that stand at any points of a shape. No held stream has values for those. */
vertex_arrays vertex_arrays_at(const base_point *points, size_t count);

/* `gl` may be NULL. */
void vertex_arrays_free(gl_context *gl, vertex_arrays *arrays);

/* The arrays under the names by which `linked` knows them. */
gl_vertices draw_feed(const draw *d, gl_context *gl, const gl_program *linked, vertex_arrays *arrays);

/* Runs one of norma's own vertex shaders. The outputs that `captured` names go to `outputs`, as for
 * gl_transform_feedback. */
typedef struct {
    const char *captured[GL_MOST_FEEDBACK_OUTPUTS];
    vec4_array *outputs[GL_MOST_FEEDBACK_OUTPUTS];
} feedback_outputs;

bool draw_run_source(const draw *d, gl_context *gl, const glsl_source *source, vertex_arrays *arrays,
                     const uniforms *values, const feedback_outputs *wanted, error *err);

/* Where GL puts each vertex, in the space of draw_position_to_world. */
bool draw_place(const draw *d, gl_context *gl, const camera *cam, vertex_arrays *arrays, vec4_array *positions,
                error *err);

/* The user's own program. It captures gl_Position and then the normal, if there is one. */
const gl_program *draw_own_program(const draw *d, gl_context *gl, error *err);

/* Runs it with the real projection. `normals`, which may be NULL, gets the output as it is written. `placed` is from
 * draw_place, and the two must agree. */
bool draw_run(const draw *d, gl_context *gl, const camera *cam, vertex_arrays *arrays, const vec4_array *placed,
              vec4_array *clip, vec4_array *normals, error *err);

/* Turns the normals that the user's own shader wrote into world space, keeping their lengths. */
void draw_normals_to_world(const draw *d, const camera *cam, vec4_array *normals, size_t count);

/* Fails if `linked` needs a uniform or attribute of `stage` that has no value. */
bool draw_require_values(const draw *d, gl_context *gl, const gl_program *linked, const program *stage,
                         const uniforms *values, error *err);
