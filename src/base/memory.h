/* Allocation that never returns NULL. Running out ends the process with MEMORY_EXIT_STATUS: each input has a worker
 * process of its own, so that costs one input, and its parent reports the reason. */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define MEMORY_EXIT_STATUS 86
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Tunes the allocator for a short-lived worker. Call it before any thread starts. */
void memory_prepare_process(void);

/* Undoes that for the rest of the process, which is then a little slower, and holds less. */
void memory_stop_keeping_blocks(void);

/* Zeroed; release with free(). A count of 0 is fine. */
__attribute__((returns_nonnull, malloc)) void *memory_new(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *memory_copy_string(const char *string);
#define NEW(type, count) ((type *)memory_new(count, sizeof(type)))

/* A growing array. Start it zeroed, and free(list.items). */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, capacity;                                                                                        \
    }
#define LIST_ADD(list, ...)                                                                                            \
    do {                                                                                                               \
        (list).items = memory_make_room((list).items, (list).count, &(list).capacity, sizeof *(list).items);           \
        (list).items[(list).count] = (__VA_ARGS__);                                                                    \
        (list).count++;                                                                                                \
    } while (0)
__attribute__((returns_nonnull)) void *memory_make_room(void *items, size_t count, size_t *capacity, size_t size);

typedef LIST(const char *) string_list;

/* Many small allocations with one lifetime. Start it zeroed. One thread at a time. */
typedef struct arena {
    struct arena_block *blocks;
} arena;

/* Zeroed, and aligned for any type. */
__attribute__((returns_nonnull)) void *arena_new(arena *pool, size_t count, size_t size);
__attribute__((returns_nonnull)) char *arena_copy(arena *pool, const char *string, size_t length);
PRINTF_LIKE(2) __attribute__((returns_nonnull)) char *arena_format(arena *pool, const char *format, ...);

/* Moves all that `other` holds into `pool`. */
void arena_adopt(arena *pool, arena *other);
void arena_free(arena *pool);
#define ARENA_NEW(pool, type, count) ((type *)arena_new(pool, count, sizeof(type)))
