/* Indexed triangles over positions that may lie in any array. A corner is an index into `indices`, and stands also for
 * the edge that runs from it to the next corner of its triangle. */
#pragma once

#include "geometry/mesh/mesh.h"

/* One attribute of every vertex, borrowed. Vertex i's values start at values[i * stride]. */
typedef struct {
    const float *values; /* NULL when there is no such attribute */
    size_t stride;       /* in floats */
} strided_floats;

/* A member of each of an array of mesh_vertex. */
#define VERTEX_FLOATS(vertices, member) ((strided_floats){(vertices)->member, sizeof(mesh_vertex) / sizeof(float)})

static inline dvec3 strided_vector(strided_floats from, size_t vertex) {
    return dvec3_load(from.values + vertex * from.stride);
}

/* It borrows both arrays. */
typedef struct {
    const uint32_t *indices;
    size_t triangle_count, vertex_count;
    strided_floats positions;
} indexed_triangles;

static inline indexed_triangles mesh_triangles(const mesh *geometry) {
    return (indexed_triangles){geometry->indices, geometry->triangle_count, geometry->vertex_count,
                               VERTEX_FLOATS(geometry->vertices, position)};
}

/* The same triangles with their vertices at other positions, such as those that a shader gave them. */
static inline indexed_triangles mesh_triangles_at(const mesh *geometry, const float (*positions)[4]) {
    return (indexed_triangles){geometry->indices, geometry->triangle_count, geometry->vertex_count, {*positions, 4}};
}

static inline size_t corner_next(size_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
static inline size_t corner_previous(size_t corner) { return corner % 3 ? corner - 1 : corner + 2; }
