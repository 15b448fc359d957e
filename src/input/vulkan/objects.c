#include "input/vulkan/objects.h"

#include <pthread.h>
#include <search.h>

typedef struct {
    VkObjectType type;
    uint64_t handle;
    void *record;
    const char *name;
} object_entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

static int compare(const void *first, const void *second) {
    const object_entry *a = first, *b = second;
    return a->handle != b->handle ? (a->handle > b->handle) - (a->handle < b->handle) : (int)a->type - (int)b->type;
}

static object_entry *find_entry(VkObjectType type, uint64_t handle) {
    pthread_mutex_lock(&lock);
    object_entry **node = tfind(&(object_entry){.type = type, .handle = handle}, &tree, compare);
    object_entry *found = node ? *node : NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

void *objects_add(VkObjectType type, const void *handle, size_t size) {
    object_entry *entry = find_entry(type, (uintptr_t)handle);
    if (!entry) {
        entry = NEW(object_entry, 1);
        *entry = (object_entry){.type = type, .handle = (uintptr_t)handle};
        pthread_mutex_lock(&lock);
        tsearch(entry, &tree, compare);
        pthread_mutex_unlock(&lock);
    }
    entry->name = NULL;
    entry->record = memory_new(1, size);
    return entry->record;
}

void *objects_find(VkObjectType type, const void *handle) {
    const object_entry *entry = find_entry(type, (uintptr_t)handle);
    return entry ? entry->record : NULL;
}

const char *objects_name(VkObjectType type, const void *handle) {
    const object_entry *entry = find_entry(type, (uintptr_t)handle);
    return entry && entry->name ? entry->name : "";
}

void objects_set_name(VkObjectType type, uint64_t handle, const char *name) {
    object_entry *entry = find_entry(type, handle);
    if (entry)
        entry->name = name ? memory_copy_string(name) : NULL;
}

const void *chain_find(const void *chain, VkStructureType type) {
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}
