#include "geometry/mesh/distinct_rows.h"

#include <stdlib.h>
#include <string.h>

#include <meshoptimizer.h>

#include "base/memory.h"

/* meshoptimizer aborts on a wider row, and a model with many attributes has one. */
enum { WIDEST_ROW = 256 };

static void *allocate(size_t size) { return memory_resize(NULL, size, 1); }

size_t distinct_rows(const void *rows, size_t count, size_t size, uint32_t *ids) {
    meshopt_setAllocator(allocate, free); /* its own would abort when memory runs out */
    if (size <= WIDEST_ROW)
        return meshopt_generateVertexRemap(ids, NULL, count, rows, count, size);

    /* A wide row is taken a slice at a time, together with the number that its earlier slices gave it. */
    uint32_t *earlier = NEW(uint32_t, count);
    size_t distinct = 0;
    for (size_t start = 0; start < size; start += WIDEST_ROW) {
        const struct meshopt_Stream streams[] = {
            {earlier, sizeof *earlier, sizeof *earlier},
            {(const char *)rows + start, size - start < WIDEST_ROW ? size - start : WIDEST_ROW, size}};
        distinct = meshopt_generateVertexRemapMulti(ids, NULL, count, count, streams, COUNT_OF(streams));
        memcpy(earlier, ids, count * sizeof *ids);
    }
    free(earlier);
    return distinct;
}
