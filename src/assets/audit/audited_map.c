#include "assets/audit/audited_map.h"

#include <stdlib.h>

void audited_map_measure(audited_map *map, const image *picture) {
    map->statistics = map_statistics_of(picture);
    if (map->statistics.content != MAP_TANGENT_SPACE)
        return;
    const map_texels texels = {picture, map->statistics.decoding};
    size_t count;
    curl_square *squares = curl_sample(&texels, &count);
    map->green = green_conventions_of(&texels, squares, count, &map->uses);
    free(squares);
}

void audited_map_free(audited_map *map) {
    for (size_t i = 0; i < map->uses.count; i++)
        free(map->uses.items[i].island_of);
    free(map->uses.items);
    green_conventions_free(&map->green);
    image_destroy(map->picture);
}
