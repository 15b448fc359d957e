#include "base/string_map.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t number;
    char key[];
} map_entry;

static int by_key(const void *a, const void *b) {
    return strcmp(((const map_entry *)a)->key, ((const map_entry *)b)->key);
}

size_t *string_map_at(string_map *map, const char *key) {
    map_entry *fresh = memory_new(1, sizeof *fresh + strlen(key) + 1);
    memcpy(fresh->key, key, strlen(key) + 1);
    map_entry **kept = (map_entry **)tsearch(fresh, &map->tree, by_key);
    if (!kept)
        _Exit(MEMORY_EXIT_STATUS);
    if (*kept != fresh)
        free(fresh);
    return &(*kept)->number;
}

void string_map_free(string_map *map) {
    tdestroy(map->tree, free);
    map->tree = NULL;
}
