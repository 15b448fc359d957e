/* A union-find forest, in which each root is its own parent. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

/* `count` trees of one node each, to free(). */
static inline uint32_t *forest_create(size_t count) {
    uint32_t *parents = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        parents[i] = (uint32_t)i;
    return parents;
}

static inline uint32_t forest_root(uint32_t *parents, uint32_t node) {
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}
