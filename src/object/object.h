/* A scene's object made ready: its shape built, its GLSL compiled, its uniforms checked and its images read. */
#pragma once

#include "gl/camera.h"
#include "image/normal_map.h"
#include "program/module.h"
#include "program/uniform.h"
#include "scene/scene.h"

/* A base_rates as attributes. */
typedef struct {
    float turn[2][3], slide[2][2], twist[2][3];
} vertex_rates;

/* What a vertex shader is run on. `rates` and `bitangents` are NULL until a program needs them. */
typedef struct {
    size_t count;
    mesh_vertex *vertices;
    vertex_rates *rates;
    float (*bitangents)[3];
} vertex_arrays;

typedef struct {
    const object_spec *spec;
    shape *base;
    vertex_arrays arrays;

    glsl_source displace_code, paint_code; /* the user's text, with its macros before it */
    program *vertex;                       /* the user's own, or norma's round their displace() */
    program *fragment, *relief, *paint;
    const char *analytic_problem;  /* why there is no displacedNormal() to run; NULL when there is one */
    const shader_variable *judged; /* the output of the user's own vertex shader; may be NULL with a fragment shader */

    uniforms values; /* the user's, and their initialisers */
    image *map;      /* from `normal_map`; one that is baked is blank until surface_bake */
    const image *diffuse_map, *specular_map;

    /* How it must be traced; surface/ finds these out. */
    uint32_t loop_cap;
    bool hide_constants;

    LIST(image *) images;
    arena pool;
} object;

/* `warnings` is an array that gains strings. */
object *object_load(const object_spec *spec, const scene_overrides *overrides, json_t *warnings, error *err);
void object_destroy(object *o);

static inline bool object_has_shader(const object *o) { return glsl_is_given(&o->spec->shader.vertex); }
static inline bool object_is_displaced(const object *o) { return o->vertex; }

normal_map object_normal_map(const object *o, size_t part);
bool object_has_normal_map(const object *o);
bool object_declares(const object *o, const char *uniform_name);

/* Adds the names of the uniforms that are the user's to set. */
void object_list_uniforms(const object *o, string_list *names);

/* From the space of the vertex shader's positions: object space, world space, or for a whole shader view space. */
affine object_output_to_world(const object *o, const camera *lens);
affine object_output_to_object(const object *o, const camera *lens);

/* Takes a normal from the space that the user's own shader is judged in. */
dmat3 object_judged_to_world(const object *o, const camera *lens);

/* Everything that the object's shaders may ask for while they draw a part. Without `project` the projection is the
 * identity: taking a real one out again would cost two digits. */
uniforms object_uniforms(const object *o, const camera *lens, bool project, size_t part);
