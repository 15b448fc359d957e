/* A number for each of many strings. */
#pragma once

#include "base/memory.h"

/* Start it zeroed. */
typedef struct {
    void *tree;
} string_map;

/* The key's number, which starts at 0 and stays where it is until the map is freed. The key is copied. */
size_t *string_map_at(string_map *map, const char *key);
void string_map_free(string_map *map);
