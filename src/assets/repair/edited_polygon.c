#include "assets/repair/edited_polygon.h"

#include <stdlib.h>

#include "geometry/mesh/polygon.h"

bool edited_polygon_find(const model_mesh *part, const mesh_edit *edit, size_t triangle, const dvec3 *points,
                         size_t count, uint32_t *vertices) {
    uint32_t *cuts = NEW(uint32_t, 3 * (count - 2));
    polygon_triangulate(points, count, cuts);
    size_t reversed = 0;
    for (size_t i = 0; i < count - 2; i++) {
        const bool is_reversed = edit->reversed && edit->reversed[triangle + i];
        reversed += is_reversed;
        for (size_t c = 0; c < 3; c++)
            vertices[cuts[3 * i + c]] = part->indices[3 * (triangle + i) + (is_reversed ? (3 - c) % 3 : c)];
    }
    free(cuts);
    return 2 * reversed > count - 2;
}
