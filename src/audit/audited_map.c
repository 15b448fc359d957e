#include "audit/audited_map.h"

#include <stdlib.h>

void audited_map_survey(audited_map *map, const image *picture) {
    map->survey = map_survey_of(picture);
    if (map->survey.content == MAP_TANGENT_SPACE)
        map->green = green_survey_of(&(map_texels){picture, map->survey.reading}, &map->wearers);
}

void audited_map_free(audited_map *map) {
    for (size_t i = 0; i < map->wearers.count; i++)
        free(map->wearers.items[i].island_of);
    free(map->wearers.items);
    green_survey_free(&map->green);
    image_destroy(map->picture);
}
