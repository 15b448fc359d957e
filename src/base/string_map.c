#include "base/string_map.h"

#include <jansson.h>
#include <string.h>

bool string_map_is_empty(const string_map *map) { return !json_object_size(map->table); }

bool string_map_has(const string_map *map, const char *key) { return json_object_get(map->table, key); }

size_t string_map_get(const string_map *map, const char *key) {
    return (size_t)json_integer_value(json_object_get(map->table, key));
}

void string_map_set(string_map *map, const char *key, size_t value) { string_map_set_n(map, key, strlen(key), value); }

size_t string_map_get_n(const string_map *map, const char *key, size_t length) {
    return (size_t)json_integer_value(json_object_getn(map->table, key, length));
}

void string_map_set_n(string_map *map, const char *key, size_t length, size_t value) {
    if (!map->table)
        map->table = json_object();
    json_object_setn_new_nocheck(map->table, key, length, json_integer((json_int_t)value));
}

size_t string_map_count_up(string_map *map, const char *key) {
    size_t count = string_map_get(map, key) + 1;
    string_map_set(map, key, count);
    return count;
}

void string_map_free(string_map *map) {
    json_decref(map->table);
    map->table = NULL;
}
