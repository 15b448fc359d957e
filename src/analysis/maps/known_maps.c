#include "analysis/maps/known_maps.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/image/slope_curl.h"

/* A copy with those two channels in red and green, and an empty blue. */
static image *extract_channels(const image *picture, map_channels channels) {
    image *copy = image_create(picture->width, picture->height, 3, picture->type);
    const size_t bytes = image_value_bytes(picture->type), count = (size_t)picture->channels;
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++)
        for (size_t k = 0; k < 2; k++)
            memcpy((char *)copy->data + (3 * i + k) * bytes,
                   (const char *)picture->data + (count * i + (size_t)channels.of[k] % count) * bytes, bytes);
    return copy;
}

known_map known_maps_get(known_maps *known, const image *picture, map_channels channels) {
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i].picture == picture && !memcmp(&known->items[i].channels, &channels, sizeof channels))
            return known->items[i];
    image *extracted = channels.of[2] == NO_CHANNEL ? extract_channels(picture, channels) : NULL;
    const image *texels = extracted ? extracted : picture;
    known_map map = {picture, channels, .statistics = map_statistics_of(texels)};
    if (map.statistics.content == MAP_TANGENT_SPACE)
        map.green = curl_judge_map(&(map_texels){texels, map.statistics.decoding});
    image_destroy(extracted);
    LIST_ADD(*known, map);
    return map;
}

void known_maps_declare(known_maps *known, const image *picture, map_convention convention) {
    known_maps_get(known, picture, CHANNELS_RGB);
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].picture == picture) {
            known->items[i].statistics.content = MAP_TANGENT_SPACE;
            known->items[i].green = (green_verdict){convention, true};
        }
    }
}
