#include "mesh/distinct.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static uint32_t hash_row(const char *row, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, row + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15u;
    }
    return (uint32_t)(hash >> 32);
}

size_t distinct_rows(const void *rows, size_t count, size_t size, uint32_t *ids) {
    enum { LOOK_AHEAD = 16 };
    const char *bytes = rows;
    size_t slot_count = 16, distinct = 0;
    while (slot_count < count + count / 2)
        slot_count *= 2;
    size_t mask = slot_count - 1;
    uint32_t *slots = NEW(uint32_t, slot_count); /* a row's index plus one */
    /* The hashes wait in `ids`, so that slots can be fetched before they are needed. */
    for (size_t i = 0; i < count; i++)
        ids[i] = hash_row(bytes + i * size, size);
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            __builtin_prefetch(&slots[ids[i + LOOK_AHEAD] & mask]);
        size_t slot = ids[i] & mask;
        while (slots[slot] && memcmp(bytes + (slots[slot] - 1) * size, bytes + i * size, size) != 0)
            slot = (slot + 1) & mask;
        if (slots[slot]) {
            ids[i] = ids[slots[slot] - 1];
        } else {
            slots[slot] = (uint32_t)i + 1;
            ids[i] = (uint32_t)distinct++;
        }
    }
    free(slots);
    return distinct;
}
