#include "assets/repair/repair_map.h"

#include <stdlib.h>

#include "base/file.h"
#include "geometry/model/model_reader.h"

static map_convention wrong_convention(const repair_pass *job) {
    return job->found.green_down ? MAP_OPENGL : MAP_DIRECTX;
}

static void invert_green(const audited_map *map, const uint8_t *mask) {
    const image *picture = map->picture;
    size_t count = (size_t)picture->width * (size_t)picture->height, channels = (size_t)picture->channels;
    float sum = map->statistics.decoding.encoding == MAP_SIGNED ? 0 : 1;
    for (size_t i = 0, at = 1; i < count; i++, at += channels) {
        if (!mask[i])
            continue;
        if (picture->type == IMAGE_U8)
            ((uint8_t *)picture->data)[at] ^= UINT8_MAX;
        else if (picture->type == IMAGE_U16)
            ((uint16_t *)picture->data)[at] ^= UINT16_MAX;
        else
            ((float *)picture->data)[at] = sum - ((float *)picture->data)[at];
    }
}

static bool encode(const repair_pass *job, const audited_map *map, map_edit *edit, error *err) {
    model_image lone = {job->request->audit.input, .path = job->request->audit.input};
    const model_image *source = map->material ? map->material->normal.source : &lone;
    size_t size = source->size;
    char *stored = source->path ? file_read(source->path, MODEL_MOST_BYTES, (location){0}, &size, err) : NULL;
    if (stored || !source->path)
        edit->bytes =
            image_encode_like(map->picture, stored ? stored : source->bytes, size, source->name, &edit->size, err);
    free(stored);
    return edit->bytes != NULL;
}

static void encode_all(void *context) {
    map_repair *maps = context;
    repair_pass *job = maps->job;
    for (size_t i = 0; i < job->found.map_count && !maps->fault.kind; i++) {
        audited_map *map = &job->found.maps[i];
        if (maps->masks[i]) {
            invert_green(map, maps->masks[i]);
            encode(job, map, &job->maps[i], &maps->fault);
        }
        image_destroy(map->picture);
        map->picture = NULL;
    }
}

/* NULL if it can be repaired. */
static const char *obstacle_to(const repair_pass *job, const audited_map *map) {
    const model *asset = job->found.asset;
    bool rewritable = !asset || asset->format == MODEL_GLTF || asset->format == MODEL_OBJ;
    map_encoding encoding = map->statistics.decoding.encoding;
    if (encoding == MAP_SRGB_ENCODED || encoding == MAP_SRGB_DECODED)
        return "The map has to be exported without the sRGB curve first.";
    if (!asset && !job->request->audit.green)
        return "Say which convention is wanted, with --green.";
    if (!rewritable && !map->material->normal.source->path)
        return "The map is inside the model, and only glTF, GLB and OBJ are rewritten.";
    if (!rewritable && job->request->apart)
        return "Another model needs the map as it is; repair this one on its own.";
    return NULL;
}

static void note_inversion(repair_pass *job, const audited_map *map) {
    finding unused;
    if (!map->green.mixed)
        repair_pass_note(job, FINDING_GREEN_FLIPPED, map->where, "Inverted the green channel.");
    else
        repair_pass_note(job, FINDING_GREEN_MIXED, map->where, "Inverted the green channel in %s.",
                         green_name_parts(&map->green, wrong_convention(job), NULL, &job->found.findings, &unused));
}

void repair_maps_start(map_repair *maps, repair_pass *job) {
    *maps = (map_repair){job, .masks = NEW(uint8_t *, job->found.map_count)};
    for (size_t i = 0; i < job->found.map_count; i++) {
        const audited_map *map = &job->found.maps[i];
        /* A right map under bitangents that point down is repaired in them. */
        if (!map->lit_wrong || !(map->green.mixed || map->green.convention == wrong_convention(job)))
            continue;
        if (obstacle_to(job, map)) {
            repair_pass_leave(job, GREEN_FINDINGS, obstacle_to(job, map));
            continue;
        }
        maps->masks[i] =
            green_mask(&map->green, &map->uses, wrong_convention(job), map->picture->width, map->picture->height);
        note_inversion(job, map);
    }
    task_start(&maps->encoding, encode_all, maps);
}

bool repair_maps_finish(map_repair *maps, error *err) {
    task_wait(&maps->encoding);
    for (size_t i = 0; i < maps->job->found.map_count; i++)
        free(maps->masks[i]);
    free(maps->masks);
    if (maps->fault.kind)
        *err = maps->fault;
    return !maps->fault.kind;
}

bitangent_way repair_maps_way(const map_repair *maps, const audited_mesh *audited, bitangent_way now) {
    bool inverted = audited->map && maps->masks[audited->map - maps->job->found.maps];
    bool cancels =
        audited->map && (audited->map->green.mixed || audited->map->green.convention == wrong_convention(maps->job));
    if (inverted || now != BITANGENT_DOWN)
        return BITANGENT_UP;
    /* With no map, nothing says that down is wrong. */
    bool faulted = audited->marks->mesh & (GREEN_FINDINGS | 1u << FINDING_HANDEDNESS_WRONG);
    return !cancels && faulted && (audited->map || maps->job->request->audit.strict) ? BITANGENT_UP : BITANGENT_DOWN;
}
