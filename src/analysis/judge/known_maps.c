#include "analysis/judge/known_maps.h"

#include <stdlib.h>

#include "geometry/image/slope_curl.h"

const known_map *known_maps_get(known_maps *known, const image *picture) {
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i].picture == picture)
            return &known->items[i];
    known_map map = {.picture = picture, .statistics = map_statistics_of(picture)};
    if (map.statistics.content == MAP_TANGENT_SPACE) {
        size_t count;
        curl_square *squares = curl_sample(&(map_texels){picture, map.statistics.decoding}, &count);
        map.green = curl_judge(squares, count);
        free(squares);
    }
    LIST_ADD(*known, map);
    return &known->items[known->count - 1];
}
