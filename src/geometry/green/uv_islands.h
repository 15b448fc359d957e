/* The UV islands of the meshes that use one normal map. Islands that lie on the same texels count as one. */
#pragma once

#include "geometry/mesh/mikktspace.h"
#include "geometry/model/model.h"

typedef struct {
    model_mesh part;     /* with the material that has the map; it has UVs, and owns nothing */
    size_t mesh;         /* its index in the model */
    const char *variant; /* the label of the material variant, or NULL */
    uint32_t *island_of; /* by vertex; 0 for one that covers no texel */
} mapped_mesh;

typedef LIST(mapped_mesh) mapped_meshes;

/* Which island covers each cell of a grid over the map, from its top left; 0 where none does. */
typedef struct {
    int width, height;
    uint32_t *cells;
    size_t count; /* of islands, with 0 */
} island_chart;

/* Numbers the islands from the top left of the map, and fills in each use's `island_of`, to free(). A map that is
 * tiled over and over is one island. */
island_chart islands_chart(const mapped_meshes *uses, const image *picture);

/* The UV at which the map is read. */
static inline dvec2 map_uv(const model_mesh *part, size_t corner) {
    return uv_transform_apply(part->material->normal.transform, part->uvs[part->indices[corner]]);
}

/* The directions in which those UVs grow on a triangle. */
uv_gradient map_uv_gradient(const model_mesh *part, size_t triangle);

/* Calls `paint` with each cell, of a grid over the map, whose middle the triangle covers, and with its first vertex.
 * Returns false, having stopped, when the triangles cover the map many times. */
typedef void cell_painter(void *context, size_t cell, uint32_t vertex);
bool islands_paint(const model_mesh *part, int width, int height, cell_painter *paint, void *context);
