/* Space is cut into cubic cells, and each vertex gets a key: the cell of its position, followed by whatever else must
 * agree. Vertices with equal keys are one point, which a hash table finds in linear time.
 *
 * Two copies that straddle the wall of a cell stay apart, however close they are. Seams mostly lie at round numbers, so
 * the walls are shifted away from those. */
#include "geometry/mesh/weld.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/mesh/distinct_rows.h"

/* In cells. Any number that is far from every simple fraction would do. */
#define WALL_SHIFT 0.3183

/* For WELD_STORED. With fewer, a small detail of a large mesh collapses; with more, only equal values are welded. */
#define STORED_BITS 23

/* For WELD_COMPUTED, in the largest coordinate. With fewer, the short edges of a fine mesh collapse; with more, seams
 * open. */
#define COMPUTED_CELLS 2e5

/* In a unit of a normal's component. With fewer, shallow hard edges are smoothed over; with more, the rounding of a
 * quantised normal opens seams. */
#define NORMAL_CELLS 100.0

typedef struct {
    float low[3], high[3];
} finite_bounds;

static finite_bounds bounds_of(strided_floats positions, size_t count) {
    finite_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++) {
            float value = positions.values[i * positions.stride + k];
            if (value < box.low[k] && isfinite(value))
                box.low[k] = value;
            if (value > box.high[k] && isfinite(value))
                box.high[k] = value;
        }
    }
    return box;
}

double weld_extent(strided_floats positions, size_t vertex_count) {
    finite_bounds box = bounds_of(positions, vertex_count);
    return dvec3_distance(dvec3_load(box.low), dvec3_load(box.high));
}

/* 0 stands for no cells: the values themselves are compared. */
static double position_cells_per_unit(const weld_request *request) {
    if (request->tolerance == WELD_EXACT)
        return 0;
    if (request->tolerance == WELD_STORED) {
        double extent = weld_extent(request->positions, request->vertex_count);
        return extent > 0 && isfinite(extent) ? ldexp(1, STORED_BITS - ilogb(extent)) : 0;
    }
    finite_bounds box = bounds_of(request->positions, request->vertex_count);
    double largest = 0;
    for (size_t k = 0; k < 3; k++)
        largest = fmax(largest, fmaxf(-box.low[k], box.high[k]));
    return largest > 0 ? COMPUTED_CELLS / largest : 0;
}

/* Returns the end of what it wrote. */
static inline float *append_key(float *key, strided_floats attribute, size_t vertex, size_t components,
                                double cells_per_unit) {
    for (size_t k = 0; k < components; k++) {
        float value = attribute.values[vertex * attribute.stride + k];
        if (cells_per_unit > 0)
            value = (float)floor(value * cells_per_unit + WALL_SHIFT);
        *key++ = value + 0.0f; /* keys are compared as bytes, and this turns -0 into 0 */
    }
    return key;
}

uint32_t *weld_vertices(const weld_request *request, size_t *point_count) {
    size_t count = request->vertex_count;
    bool instanced = request->instance_vertices && request->instance_vertices < count;
    size_t width = 3u + (request->normals.values ? 3 : 0) + (request->uvs.values ? 2 : 0) + instanced;
    double position_cells = position_cells_per_unit(request);
    double normal_cells = request->tolerance == WELD_EXACT ? 0 : NORMAL_CELLS;
    float *keys = memory_new(count, width * sizeof *keys), *key = keys;
    for (size_t i = 0; i < count; i++) {
        key = append_key(key, request->positions, i, 3, position_cells);
        if (request->normals.values)
            key = append_key(key, request->normals, i, 3, normal_cells);
        if (request->uvs.values)
            key = append_key(key, request->uvs, i, 2, 0);
        if (instanced) {
            uint32_t instance = (uint32_t)(i / request->instance_vertices);
            memcpy(key++, &instance, sizeof instance);
        }
    }
    uint32_t *points = NEW(uint32_t, count);
    size_t distinct = distinct_rows(keys, count, width * sizeof *keys, points);
    free(keys);
    if (point_count)
        *point_count = distinct;
    return points;
}
