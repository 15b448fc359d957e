#include "geometry/mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

mesh *mesh_create(size_t vertex_count, size_t triangle_count) {
    mesh *geometry = NEW(mesh, 1);
    geometry->vertices = NEW(mesh_vertex, vertex_count);
    geometry->indices = NEW(uint32_t, 3 * triangle_count);
    geometry->parts = NEW(mesh_part, 1);
    geometry->parts[0] =
        (mesh_part){.triangle_count = triangle_count, .color = {1, 1, 1}, .has_uvs = true, .normal_strength = 1};
    geometry->vertex_count = vertex_count;
    geometry->triangle_count = triangle_count;
    geometry->part_count = 1;
    return geometry;
}

void mesh_destroy(mesh *geometry) {
    if (!geometry)
        return;
    for (size_t i = 0; i < geometry->image_count; i++)
        image_destroy(geometry->images[i]);
    for (size_t i = 0; i < geometry->stream_count; i++) {
        free(geometry->streams[i].name);
        free(geometry->streams[i].values);
    }
    free(geometry->streams);
    free(geometry->joints);
    free(geometry->instances);
    free(geometry->morph_weights);
    free(geometry->images);
    free(geometry->parts);
    free(geometry->indices);
    free(geometry->vertices);
    free(geometry);
}

const mesh_stream *mesh_find_stream(const mesh *geometry, const char *name) {
    for (size_t i = 0; i < geometry->stream_count; i++)
        if (!strcmp(geometry->streams[i].name, name))
            return &geometry->streams[i];
    return NULL;
}
