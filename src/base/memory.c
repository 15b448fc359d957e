#include "base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ARENA_BLOCK_BYTES = 32 * 1024 };

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    max_align_t bytes[];
};

static void *required(void *block) {
    if (!block)
        _Exit(MEMORY_EXIT_STATUS);
    return block;
}

/* Touching fresh pages is a fifth of a small job's time. So freed blocks are kept for reuse, and the first of the heap
 * is in huge pages. All threads share that heap: an arena for each would also use up a `ulimit -v`. */
void memory_prepare_process(void) {
    enum { PAGE = 4096, BLOCKS = 3, BLOCK_BYTES = 30 << 20 }; /* a larger block would not come from the heap */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
    void *heap[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        if ((heap[i] = aligned_alloc(PAGE, BLOCK_BYTES)))
            madvise(heap[i], BLOCK_BYTES, MADV_HUGEPAGE);
    for (int i = 0; i < BLOCKS; i++)
        free(heap[i]);
}

void memory_stop_keeping_blocks(void) {
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
    mallopt(M_TOP_PAD, 0);
    malloc_trim(0);
}

void *memory_new(size_t count, size_t size) { return required(calloc(count ? count : 1, size ? size : 1)); }

void *memory_resize(void *block, size_t count, size_t size) {
    return required(reallocarray(block, count ? count : 1, size ? size : 1));
}

char *memory_copy_string(const char *string) { return required(strdup(string)); }

void *memory_make_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity)
        return items;
    *capacity = count < 8 ? 16 : 2 * count;
    return memory_resize(items, *capacity, size);
}

void *arena_new(arena *pool, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size)
        _Exit(MEMORY_EXIT_STATUS);
    size_t bytes = (count * size + 15) & ~(size_t)15;
    struct arena_block *block = pool->blocks;
    if (!block || block->size - block->used < bytes) {
        size_t room = bytes > ARENA_BLOCK_BYTES ? bytes : ARENA_BLOCK_BYTES;
        block = memory_new(1, sizeof *block + room);
        block->next = pool->blocks;
        block->size = room;
        pool->blocks = block;
    }
    block->used += bytes;
    return (char *)block->bytes + block->used - bytes;
}

char *arena_copy(arena *pool, const char *string, size_t length) {
    return memcpy(arena_new(pool, length + 1, 1), string, length);
}

char *arena_format(arena *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted;
    int length = vasprintf(&formatted, format, arguments);
    va_end(arguments);
    if (length < 0)
        _Exit(MEMORY_EXIT_STATUS);
    char *copy = arena_copy(pool, formatted, (size_t)length);
    free(formatted);
    return copy;
}

void arena_free(arena *pool) {
    while (pool->blocks) {
        struct arena_block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
}

void arena_adopt(arena *pool, arena *other) {
    struct arena_block **end = &pool->blocks;
    while (*end)
        end = &(*end)->next;
    *end = other->blocks;
    other->blocks = NULL;
}
