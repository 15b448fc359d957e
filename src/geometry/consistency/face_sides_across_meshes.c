/* A surface with several materials is several meshes, and is wound as one all the same. */
#include <stdlib.h>
#include <string.h>

#include "geometry/consistency/face_sides.h"

static model_mesh join(const model_mesh *parts, size_t count) {
    model_mesh whole = {.material = parts->material};
    bool has_normals = true;
    for (const model_mesh *part = parts; part < parts + count; part++) {
        whole.vertex_count += part->vertex_count;
        whole.triangle_count += part->triangle_count;
        whole.file_compressed |= part->file_compressed;
        has_normals &= part->normals != NULL;
    }
    whole.positions = memory_new(whole.vertex_count, sizeof *whole.positions);
    whole.normals = has_normals ? memory_new(whole.vertex_count, sizeof *whole.normals) : NULL;
    uint32_t *index = whole.indices = NEW(uint32_t, 3 * whole.triangle_count), first = 0;
    for (const model_mesh *part = parts; part < parts + count; first += (uint32_t)part++->vertex_count) {
        for (size_t i = 0; i < part->vertex_count; i++) {
            memcpy(whole.positions[first + i], part->positions[i], sizeof *whole.positions);
            if (has_normals)
                memcpy(whole.normals[first + i], part->normals[i], sizeof *whole.normals);
        }
        for (size_t corner = 0; corner < 3 * part->triangle_count; corner++)
            *index++ = first + part->indices[corner];
    }
    return whole;
}

uint8_t *face_sides_classify_together(const model_mesh *parts, size_t count) {
    model_mesh whole = join(parts, count);
    measured_mesh measured = measured_mesh_create(&whole, false);
    uint8_t *sides = face_sides_classify(&measured);
    measured_mesh_free(&measured);
    free(whole.positions);
    free(whole.normals);
    free(whole.indices);
    return sides;
}
