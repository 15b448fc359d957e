/* A draw call: what a scene, a shader file and a capture all come to. It is plain data that borrows everything. Whoever
 * makes one passes it to draw_validate, and it is `const` from then on. */
#pragma once

#include "draw/bindings.h"
#include "draw/material.h"
#include "geometry/image/map_statistics.h"
#include "geometry/image/normal_map.h"
#include "geometry/mesh/camera.h"
#include "geometry/shape/shape.h"
#include "shader/program/builtin.h"
#include "shader/program/uniform.h"

/* Where an attribute's values come from. The shape's are known between vertices too, with their rates of change. */
typedef enum {
    SOURCE_POSITION,
    SOURCE_NORMAL,
    SOURCE_UV,
    SOURCE_TANGENT,
    SOURCE_BITANGENT,
    SOURCE_UV_FROM_TOP, /* (u, 1 - v), as glTF stores it */
    SOURCE_HELD,        /* the stream's own data. Its effect on the surface is fitted to the neighbouring vertices */
} stream_source;

/* What a vertex of the shape gives a stream that is not held: up to four floats. */
void stream_source_read(stream_source source, const mesh_vertex *vertex, float *values);

typedef struct {
    const char *name; /* as GL gives it */
    stream_source source;

    /* The rest is for SOURCE_HELD. */
    const void *data;  /* packed floats, or 32-bit integers */
    size_t components; /* in each element; a matrix goes column by column */
    size_t count;      /* of elements */
    bool integers;
    unsigned divisor; /* 0: an element for each vertex. Otherwise, the instances that share one */
} stream;

/* Whether a held stream of floats has components that add up to 1 in every element, as skinning's weights do. */
bool stream_adds_up_to_one(const stream *from);

/* A uniform that follows the camera, the transform or the part. */
typedef struct {
    const char *name;
    builtin which;
    size_t side; /* of a matrix */
    matrix_form form;
    size_t elements; /* of an array of matrices, which all get the same; otherwise 0 */
} supplied_uniform;

/* Detail finer than the triangles. */
typedef struct {
    const program *relief;        /* its true heights, or NULL */
    normal_map map;               /* with no image, each part has its own, if any */
    int bake, bits;               /* the side of the map to bake from the relief, or 0 */
    const bool *found_green_down; /* for each part, whether its map's texels show that, unknown to the scene; or NULL */
    bool maps_are_shaders_own;    /* they are only textures of the fragment shader's, and no part of the reference */
    bool engine_frame;            /* the tangent frame goes to the world as engines take it; see reference/point.h */
} surface_detail_spec;

typedef struct {
    const char *name;
    location at;

    const shape *base; /* with a copy of its vertices for each instance; see shape_repeat */
    size_t instance_count;
    const bool *mirrored_instances; /* for each, whether its own matrix mirrors; may be NULL */
    affine transform;               /* object to world. If it mirrors, the outside winds clockwise */

    const program *vertex;         /* NULL draws the shape as it is */
    const program *fragment;       /* may be NULL. GL runs it only if its colour is bound as the normal */
    const user_function *displace; /* if `vertex` is norma's own, round this; otherwise NULL */

    const stream *streams;
    size_t stream_count;
    uniforms values; /* under GL's names; also the constants of attributes that have no stream */
    const supplied_uniform *supplied;
    size_t supplied_count;

    draw_bindings bindings;
    surface_detail_spec detail;
    appearance material;
} draw;

/* One instance of `base`, untransformed, whose gl_Position and normal are in view space. */
draw draw_default(const char *name, const shape *base);

/* Fails on a stream that does not fit the shader or the shape, and on an output that the shader does not have. */
bool draw_validate(const draw *d, error *err);

static inline size_t draw_vertex_count(const draw *d) { return d->base->mesh->vertex_count; }
static inline size_t draw_instance_vertices(const draw *d) { return draw_vertex_count(d) / d->instance_count; }

static inline bool draw_normal_is_color(const draw *d) { return d->bindings.normal.is_color; }

/* Whether the normal to judge may be one that its shaders light with, which only their roles can show. */
static inline bool draw_may_light(const draw *d) {
    return d->vertex && !d->displace && (draw_normal_is_color(d) || !d->bindings.normal.name);
}

/* How many values its bound normal has: one for each vertex, or for each triangle. */
static inline size_t draw_normal_count(const draw *d) {
    return d->bindings.normal.nodes.per_face ? d->base->mesh->triangle_count : draw_vertex_count(d);
}

/* Whether the shaders are the user's from end to end, and so compute normals of their own. */
static inline bool draw_is_users(const draw *d) { return d->vertex && !d->displace; }

/* -1 where the shader turns an instance inside out by mirroring it, and otherwise 1. */
static inline double draw_instance_side(const draw *d, size_t vertex) {
    return d->mirrored_instances && d->mirrored_instances[vertex / draw_instance_vertices(d)] ? -1 : 1;
}

/* The same, with a mirror in the object's own matrix counted too. */
static inline double draw_winding_side(const draw *d, size_t vertex) {
    return (dmat3_determinant(d->transform.linear) < 0 ? -1 : 1) * draw_instance_side(d, vertex);
}

/* NULL when the attribute has none. */
const stream *draw_stream(const draw *d, const char *name);
const stream *stream_find(const stream *streams, size_t count, const char *name);

/* The element of a held stream that a vertex reads, counting vertices through all instances. */
static inline const void *draw_element(const draw *d, const stream *from, size_t vertex) {
    size_t instance = d->instance_count > 1 ? vertex / d->base->instance_vertices : 0;
    size_t element = from->divisor ? instance / from->divisor : vertex - instance * d->base->instance_vertices;
    return (const uint32_t *)from->data + from->components * element;
}

/* As the shaders get it, and as the reference has it. */
normal_map draw_given_map(const draw *d, size_t part);
normal_map draw_normal_map(const draw *d, size_t part);

/* The convention in which the reference reads the part's map, with the mesh's own tangents. */
map_convention draw_map_convention(const draw *d, size_t part);
bool draw_has_normal_map(const draw *d);

/* Whether its surface has detail between the vertices, so that only pixels can judge it. */
static inline bool draw_has_detail(const draw *d) { return d->detail.relief || draw_has_normal_map(d); }

/* Whether any of its shaders declares the uniform. */
bool draw_declares(const draw *d, const char *uniform_name);

/* From the three components of the position's output. */
affine draw_position_to_world(const draw *d, const camera *cam);
affine draw_position_to_object(const draw *d, const camera *cam);

dmat3 draw_normal_to_world(const draw *d, const camera *cam);
