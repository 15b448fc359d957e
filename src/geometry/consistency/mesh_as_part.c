#include "geometry/consistency/mesh_as_part.h"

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
