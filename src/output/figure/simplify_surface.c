/* Vertices in one cell of a grid become one, and triangles that collapse are dropped. The cells grow until few enough
 * vertices are left. */
#include "output/figure/simplify_surface.h"

#include <stdlib.h>

#include "base/memory.h"

enum { SLOT_BITS = 18, SLOTS = 1 << SLOT_BITS };
_Static_assert(SLOTS > 2 * SIMPLIFY_MOST_VERTICES, "the table of cells must stay half empty");

typedef struct {
    uint64_t key; /* 0 while empty */
    int32_t number;
} grid_cell;

static uint64_t key_of(const int32_t position[3], uint32_t side) {
    uint64_t key = 1;
    for (int k = 0; k < 3; k++)
        key = key << 16 | (uint32_t)(position[k] + VIEWER_REACH) / side;
    return key;
}

/* Numbers the cells in the order in which they are met. It gives up, with false, once there are too many. */
static bool number_cells(const viewer_surface *shape, uint32_t side, int32_t *merged) {
    grid_cell *cells = NEW(grid_cell, SLOTS);
    int32_t count = 0;
    for (size_t i = 0; i < shape->vertex_count && count <= SIMPLIFY_MOST_VERTICES; i++) {
        uint64_t key = key_of(shape->positions[i], side);
        size_t slot = (size_t)(key * 0x9E3779B97F4A7C15u >> (64 - SLOT_BITS));
        while (cells[slot].key && cells[slot].key != key)
            slot = (slot + 1) % SLOTS;
        if (!cells[slot].key)
            cells[slot] = (grid_cell){key, count++};
        merged[i] = cells[slot].number;
    }
    free(cells);
    return count <= SIMPLIFY_MOST_VERTICES;
}

int32_t *simplify_surface(viewer_surface *shape) {
    if (shape->vertex_count <= SIMPLIFY_MOST_VERTICES)
        return NULL;
    int32_t *merged = NEW(int32_t, shape->vertex_count);
    for (uint32_t side = 4; !number_cells(shape, side, merged);)
        side += side / 2;
    /* A cell keeps its first vertex, which lies on the surface. */
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < shape->vertex_count; i++)
        if ((size_t)merged[i] == vertices)
            memmove(shape->positions[vertices++], shape->positions[i], sizeof *shape->positions);
    for (size_t i = 0; i < shape->triangle_count; i++) {
        const int32_t *old = shape->triangles[i], corners[3] = {merged[old[0]], merged[old[1]], merged[old[2]]};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            memcpy(shape->triangles[triangles++], corners, sizeof corners);
    }
    shape->vertex_count = vertices;
    shape->triangle_count = triangles;
    return merged;
}
