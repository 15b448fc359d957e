/* A hash table from strings to indices or counts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Start it zeroed. It copies its keys, which need not be UTF-8. */
typedef struct {
    struct json_t *table;
} string_map;

bool string_map_is_empty(const string_map *map);

/* A key that it does not have, or that is NULL, has the value 0. */
bool string_map_has(const string_map *map, const char *key);
size_t string_map_get(const string_map *map, const char *key);
void string_map_set(string_map *map, const char *key, size_t value);

/* The same for a key of `length` bytes that need not end in NUL. */
size_t string_map_get_n(const string_map *map, const char *key, size_t length);
void string_map_set_n(string_map *map, const char *key, size_t length, size_t value);

/* Adds one to the key's value, and returns the sum. */
size_t string_map_count_up(string_map *map, const char *key);

void string_map_free(string_map *map);
