/* A triangle mesh in object space, with the attributes that GL gets. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/vec.h"
#include "geometry/image/image.h"

typedef struct {
    float position[3];
    float normal[3];  /* unit */
    float uv[2];      /* v = 0 is an image's bottom row */
    float tangent[4]; /* unit; a model's own may lean towards the normal. The bitangent is w (normal x tangent) */
} mesh_vertex;

/* A run of triangles with one material. The images belong to the mesh, and any may be NULL. */
typedef struct {
    size_t first_triangle, triangle_count;
    float color[3]; /* linear */
    bool has_uvs;
    bool cut_out; /* parts of it are transparent, as on the cards of foliage */
    const image *diffuse_map, *specular_map, *normal_map;
    float normal_strength;
    image_wrap wrap[2];
} mesh_part;

/* A further attribute of a model, under the name that a shader knows it by. */
typedef struct {
    char *name;
    size_t components; /* 1 to 4 */
    bool per_instance; /* a row for each of the mesh's instances, not for each vertex */
    float *values;
} mesh_stream;

/* Triangles wind anticlockwise seen from outside. Parts cover them all, in order. */
typedef struct {
    mesh_vertex *vertices;
    uint32_t *indices;
    mesh_part *parts;
    image **images;
    size_t vertex_count, triangle_count, part_count, image_count;

    /* What a model leaves to the shader; see mesh_request. */
    mesh_stream *streams;
    affine *joints, *instances;
    float *morph_weights;
    size_t stream_count, joint_count, instance_count, morph_count;
} mesh;

/* Zeroed vertices and indices, in one white part with UVs. */
mesh *mesh_create(size_t vertex_count, size_t triangle_count);
void mesh_destroy(mesh *geometry);

/* NULL when there is none of that name. */
const mesh_stream *mesh_find_stream(const mesh *geometry, const char *name);

/* The point of a mesh that a pixel's centre shows. */
typedef struct {
    uint32_t pixel; /* counted from the top left, row by row */
    uint32_t triangle;
    float second, third; /* the weights of the triangle's second and third corners */
} mesh_sample;
