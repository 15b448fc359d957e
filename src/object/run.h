/* Running an object's vertex shaders on GL. */
#pragma once

#include "gl/program.h"
#include "object/object.h"

typedef float vec4_array[4];

/* Vertices that stand at any points of a shape. */
vertex_arrays vertex_arrays_at(const base_point *points, size_t count);
void vertex_arrays_free(gl_context *gl, vertex_arrays *arrays);

/* The arrays under the names by which `program` knows them. */
gl_vertices object_feed(const object *o, gl_context *gl, const gl_program *linked, vertex_arrays *arrays);

/* Runs one of norma's own vertex shaders. The outputs that `captured` names go to `outputs`, as for gl_capture. */
typedef struct {
    const char *captured[GL_MOST_CAPTURED];
    vec4_array *outputs[GL_MOST_CAPTURED];
} capture_list;

bool object_capture(const object *o, gl_context *gl, const glsl_source *source, vertex_arrays *arrays,
                    const uniforms *values, const capture_list *wanted, error *err);

/* Where GL puts each vertex, in the space of object_output_to_world. */
bool object_place(const object *o, gl_context *gl, const camera *lens, vertex_arrays *arrays, vec4_array *positions,
                  error *err);

/* The user's own program. It captures gl_Position and then the judged output, if there is one. */
const gl_program *object_own_program(const object *o, gl_context *gl, error *err);

/* Runs it with the real projection. `placed` is from object_place, and the two must agree. */
bool object_run_own(object *o, gl_context *gl, const camera *lens, const vec4_array *placed, vec4_array *clip,
                    vec4_array *normals, error *err);

/* Fails if the program needs a uniform or attribute of `unit` that has no value. */
bool object_require_values(const object *o, gl_context *gl, const gl_program *linked, const program *unit,
                           const uniforms *values, error *err);
