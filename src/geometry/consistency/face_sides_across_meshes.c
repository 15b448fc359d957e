/* A surface with several materials is several meshes, and one that was never welded is many pieces. Each is wound as
 * one all the same. */
#include <stdlib.h>
#include <string.h>

#include "geometry/consistency/face_sides.h"
#include "geometry/consistency/open_seams.h"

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

/* A seam that is closed by guesswork adds only the faces that it clearly shows to be turned. */
static void add_across_open_seams(const measured_mesh *open, uint8_t *sides) {
    model_mesh closed = *open->part;
    closed.positions = open_seams_close(open);
    if (!closed.positions)
        return;
    measured_mesh measured = measured_mesh_create(&closed, false);
    uint8_t *if_closed = face_sides_classify(&measured);
    for (size_t t = 0; t < closed.triangle_count; t++)
        if (if_closed[t] & SIDE_TURNED && if_closed[t] & SIDE_CLEARLY && !(sides[t] & (SIDE_TURNED | SIDE_CLOSED)))
            sides[t] = SIDE_KNOWN | SIDE_TURNED | SIDE_CLEARLY | (if_closed[t] & SIDE_TIED);
    free(if_closed);
    measured_mesh_free(&measured);
    free(closed.positions);
}

uint8_t *face_sides_classify_unwelded(const measured_mesh *m) {
    uint8_t *sides = face_sides_classify(m);
    if (m->pieces.count > 1)
        add_across_open_seams(m, sides);
    return sides;
}

uint8_t *face_sides_classify_together(const model_mesh *parts, size_t count) {
    model_mesh whole = join(parts, count);
    measured_mesh measured = measured_mesh_create(&whole, false);
    uint8_t *sides = face_sides_classify_unwelded(&measured);
    measured_mesh_free(&measured);
    free(whole.positions);
    free(whole.normals);
    free(whole.indices);
    return sides;
}
