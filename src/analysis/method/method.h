/* The ways of computing normals. None of them knows the reference. */
#pragma once

#include "draw/gl_run.h"
#include "draw/traced_shader.h"
#include "draw/variant.h"

typedef struct {
    const draw *draw;
    vertex_arrays *arrays;
    trace_opts tracing;
    gl_context *gl;
    const camera *cam;
    const method_spec *spec;
    const vec4_array *positions;   /* from GL, in the space of draw_position_to_world */
    const vec4_array *own_normals; /* the draw's bound normal as its shaders give it, or NULL; see draw_normal_count */
    const image *heights;          /* for `bump` */
} method_input;

/* The pixel shader that only blends `at_vertices`. */
#define METHOD_INTERPOLATED "interpolated.glsl"

typedef struct {
    vec4_array *at_vertices; /* in world space, of any length; NULL if the method has none */
    vec4_array *at_faces;    /* the same for each triangle, where the draw's normal is bound per face; or NULL */

    /* The file of program/shaders that defines normaPixelNormal(), and its uniforms. NULL means that the user's own
     * fragment shader gives the pixels. */
    const char *pixel_shader;
    uniforms values;
    vec4_array *frame_normals, *frame_tangents; /* in object space, for `map` and `bump` */

    bool judged_at_pixels;
} normals;

/* The method that this object runs for the variant: the default one, or the one named, or `original` when the object
 * gives the named one nothing to work on. Without `judge`, the default may be `auto`. */
bool method_choose(const draw *d, const method_spec *spec, bool judge, method_kind *chosen, error *err);

/* Whether it has what the method is about. A variant that names a method needs one such object. */
bool method_check_scene(const draw *const *draws, size_t count, const method_spec *spec, error *err);

/* `out` is there to free even on failure. */
bool method_run(method_kind kind, const method_input *in, normals *out, error *err);
void normals_free(gl_context *gl, normals *computed);

/* A few words for a caption, to free(). */
char *method_describe(method_kind kind, const method_spec *spec);
