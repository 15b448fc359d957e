#include "analysis/maps/known_maps.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "geometry/green/green_conventions.h"

typedef struct {
    uint64_t mesh_hash;
    known_map map;
} map_on_mesh;

typedef struct map_record {
    known_map map;
    image *picture;       /* the one in `map`; it borrows its texels */
    image *extracted;     /* NULL unless it has two channels */
    curl_square *squares; /* NULL unless it is in tangent space */
    size_t square_count;
    LIST(map_on_mesh) on_meshes;
} map_record;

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

static map_texels texels_of(const map_record *record) {
    return (map_texels){record->extracted ? record->extracted : record->map.picture, record->map.statistics.decoding};
}

static map_record measure_map(const image *picture, map_channels channels) {
    image *kept = memcpy(NEW(image, 1), picture, sizeof *picture);
    map_record record = {.map = {.picture = kept, .channels = channels}, .picture = kept};
    if (channels.of[2] == NO_CHANNEL)
        record.extracted = extract_channels(picture, channels);
    record.map.statistics = map_statistics_of(texels_of(&record).picture);
    if (record.map.statistics.content != MAP_TANGENT_SPACE) {
        image_destroy(record.extracted);
        return (map_record){.map = record.map, .picture = kept};
    }
    const map_texels texels = texels_of(&record);
    record.squares = curl_sample(&texels, &record.square_count);
    record.map.green = curl_judge(record.squares, record.square_count);
    if (!record.map.green.convention)
        record.map.green.convention = curl_favoured(record.squares, record.square_count);
    return record;
}

static bool has_same_texels(const image *a, const image *b) { return a->data == b->data && a->height == b->height; }

static map_record *record_of(known_maps *known, const image *picture, map_channels channels) {
    for (size_t i = 0; i < known->count; i++)
        if (has_same_texels(known->items[i].picture, picture) &&
            !memcmp(&known->items[i].map.channels, &channels, sizeof channels))
            return &known->items[i];
    LIST_ADD(*known, measure_map(picture, channels));
    return &known->items[known->count - 1];
}

known_map known_maps_get(known_maps *known, const image *picture, map_channels channels) {
    return record_of(known, picture, channels)->map;
}

static uint64_t hash_mesh(const model_mesh *part) {
    uint64_t hash = hash_add(HASH_START, part->indices, 3 * part->triangle_count * sizeof *part->indices);
    hash = hash_add(hash, part->positions, part->vertex_count * sizeof *part->positions);
    hash = hash_add(hash, part->normals, part->normals ? part->vertex_count * sizeof *part->normals : 0);
    hash = hash_add(hash, part->uvs, part->vertex_count * sizeof *part->uvs);
    return hash_add(hash, part->material ? &part->material->normal.transform : NULL,
                    part->material ? sizeof(uv_transform) : 0);
}

/* One draw may use little of a map, so it does not overrule what the whole firmly shows. */
static known_map judge_on_mesh(const map_record *record, const model_mesh *part) {
    mapped_mesh use = {.part = *part};
    const mapped_meshes uses = {.items = &use, .count = part->triangle_count > 0};
    const map_texels texels = texels_of(record);
    green_conventions found = green_conventions_of(&texels, record->squares, record->square_count, &uses);
    known_map map = record->map;
    map.is_mixed = found.mixed || (map.green.firm && found.convention == map_opposite(map.green.convention));
    if (map.is_mixed)
        map.green = (green_verdict){0};
    else if (found.convention)
        map.green = (green_verdict){found.convention, true};
    else if (found.favoured && !map.green.firm)
        map.green.convention = found.favoured;
    green_conventions_free(&found);
    free(use.island_of);
    return map;
}

known_map known_maps_on_mesh(known_maps *known, const known_map *map, const model_mesh *part) {
    map_record *record = record_of(known, map->picture, map->channels);
    if (!record->squares || record->map.is_declared)
        return record->map;
    const uint64_t hash = hash_mesh(part);
    for (size_t i = 0; i < record->on_meshes.count; i++)
        if (record->on_meshes.items[i].mesh_hash == hash)
            return record->on_meshes.items[i].map;
    const map_on_mesh judged = {hash, judge_on_mesh(record, part)};
    LIST_ADD(record->on_meshes, judged);
    return judged.map;
}

void known_maps_declare(known_maps *known, const image *picture, map_convention convention) {
    record_of(known, picture, CHANNELS_RGB);
    for (size_t i = 0; i < known->count; i++) {
        known_map *map = &known->items[i].map;
        if (has_same_texels(map->picture, picture)) {
            map->statistics.content = MAP_TANGENT_SPACE;
            map->green = (green_verdict){convention, true};
            map->is_declared = true;
        }
    }
}

void known_maps_free(known_maps *known) {
    for (size_t i = 0; i < known->count; i++) {
        free(known->items[i].picture);
        image_destroy(known->items[i].extracted);
        free(known->items[i].squares);
        free(known->items[i].on_meshes.items);
    }
    free(known->items);
    *known = (known_maps){0};
}
