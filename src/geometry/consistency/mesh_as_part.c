#include "geometry/consistency/mesh_as_part.h"

#include <string.h>

model_mesh mesh_as_part(const mesh *geometry, size_t instances, arena *pool) {
    model_material *material = ARENA_NEW(pool, model_material, 1);
    model_mesh part = {.material = material,
                       .vertex_count = geometry->vertex_count / instances,
                       .triangle_count = geometry->triangle_count / instances};
    part.positions = arena_new(pool, part.vertex_count, sizeof *part.positions);
    part.normals = arena_new(pool, part.vertex_count, sizeof *part.normals);
    for (size_t i = 0; i < part.vertex_count; i++) {
        dvec3_store(part.positions[i], dvec3_load(geometry->vertices[i].position));
        dvec3_store(part.normals[i], dvec3_load(geometry->vertices[i].normal));
    }
    uint32_t *next = part.indices = ARENA_NEW(pool, uint32_t, 3 * part.triangle_count);
    for (const mesh_part *each = geometry->parts; each < geometry->parts + geometry->part_count; each++) {
        for (size_t i = 0; i < 3 * each->triangle_count / instances; i++)
            *next++ = geometry->indices[3 * each->first_triangle + i];
        material->cut_out |= each->cut_out;
    }
    /* One upright card with upward normals is a mistake, and a field of them is grass. */
    material->double_sided = instances > 1;
    return part;
}

model_mesh mesh_part_with_uvs(const mesh *geometry, size_t index, arena *pool) {
    const mesh_part *own = &geometry->parts[index];
    const uint32_t *indices = geometry->indices + 3 * own->first_triangle;
    if (!own->triangle_count)
        return (model_mesh){0};
    uint32_t first = indices[0], last = indices[0];
    for (size_t i = 0; i < 3 * own->triangle_count; i++) {
        if (indices[i] < first)
            first = indices[i];
        if (indices[i] > last)
            last = indices[i];
    }
    model_material *material = ARENA_NEW(pool, model_material, 1);
    material->normal = (model_texture){.transform = UV_TRANSFORM_IDENTITY, .wrap = {own->wrap[0], own->wrap[1]}};
    model_mesh part = {.material = material, .vertex_count = last - first + 1, .triangle_count = own->triangle_count};
    part.positions = arena_new(pool, part.vertex_count, sizeof *part.positions);
    part.normals = arena_new(pool, part.vertex_count, sizeof *part.normals);
    part.uvs = arena_new(pool, part.vertex_count, sizeof *part.uvs);
    for (size_t i = 0; i < part.vertex_count; i++) {
        const mesh_vertex *vertex = &geometry->vertices[first + i];
        memcpy(part.positions[i], vertex->position, sizeof vertex->position);
        memcpy(part.normals[i], vertex->normal, sizeof vertex->normal);
        memcpy(part.uvs[i], vertex->uv, sizeof vertex->uv);
    }
    part.indices = ARENA_NEW(pool, uint32_t, 3 * part.triangle_count);
    for (size_t i = 0; i < 3 * part.triangle_count; i++)
        part.indices[i] = indices[i] - first;
    return part;
}
