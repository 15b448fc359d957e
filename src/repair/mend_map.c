#include "repair/mend_map.h"

#include <stdlib.h>

#include "base/file.h"
#include "model/model_reader.h"

static map_convention wrong_convention(const repairing *job) {
    return job->found.green_down ? MAP_OPENGL : MAP_DIRECTX;
}

static void invert_green(const audited_map *map, const uint8_t *mask) {
    const image *picture = map->picture;
    size_t count = (size_t)picture->width * (size_t)picture->height, channels = (size_t)picture->channels;
    float sum = map->survey.reading.encoding == MAP_SIGNED ? 0 : 1;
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

static bool encode(const repairing *job, const audited_map *map, map_edit *edit, error *err) {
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
    map_mending *mending = context;
    repairing *job = mending->job;
    for (size_t i = 0; i < job->found.map_count && !mending->fault.kind; i++) {
        audited_map *map = &job->found.maps[i];
        if (mending->masks[i]) {
            invert_green(map, mending->masks[i]);
            encode(job, map, &job->maps[i], &mending->fault);
        }
        image_destroy(map->picture);
        map->picture = NULL;
    }
}

/* NULL if it can be mended. */
static const char *obstacle_to(const repairing *job, const audited_map *map) {
    const model *asset = job->found.asset;
    bool rewritable = !asset || asset->format == MODEL_GLTF || asset->format == MODEL_OBJ;
    map_encoding encoding = map->survey.reading.encoding;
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

static void note_inversion(repairing *job, const audited_map *map) {
    finding unused;
    if (!map->green.mixed)
        repairing_note(job, FINDING_GREEN_FLIPPED, map->where, "Inverted the green channel.");
    else
        repairing_note(job, FINDING_GREEN_MIXED, map->where, "Inverted the green channel in %s.",
                       green_name_parts(&map->green, wrong_convention(job), NULL, &job->found.findings, &unused));
}

void mend_maps_start(map_mending *mending, repairing *job) {
    *mending = (map_mending){job, .masks = NEW(uint8_t *, job->found.map_count)};
    for (size_t i = 0; i < job->found.map_count; i++) {
        const audited_map *map = &job->found.maps[i];
        /* A right map under bitangents that point down is mended in them. */
        if (!map->lit_wrong || !(map->green.mixed || map->green.convention == wrong_convention(job)))
            continue;
        if (obstacle_to(job, map)) {
            repairing_excuse(job, GREEN_FINDINGS, obstacle_to(job, map));
            continue;
        }
        mending->masks[i] =
            green_mask(&map->green, &map->wearers, wrong_convention(job), map->picture->width, map->picture->height);
        note_inversion(job, map);
    }
    task_start(&mending->encoding, encode_all, mending);
}

bool mend_maps_finish(map_mending *mending, error *err) {
    task_wait(&mending->encoding);
    for (size_t i = 0; i < mending->job->found.map_count; i++)
        free(mending->masks[i]);
    free(mending->masks);
    if (mending->fault.kind)
        *err = mending->fault;
    return !mending->fault.kind;
}

bitangent_way mend_maps_way(const map_mending *mending, const inspection *look, bitangent_way now) {
    bool inverted = look->map && mending->masks[look->map - mending->job->found.maps];
    bool cancels =
        look->map && (look->map->green.mixed || look->map->green.convention == wrong_convention(mending->job));
    if (inverted || now != BITANGENT_DOWN)
        return BITANGENT_UP;
    /* With no map, nothing says that down is wrong. */
    bool faulted = look->marks->mesh & (GREEN_FINDINGS | 1u << FINDING_HANDEDNESS_WRONG);
    return !cancels && faulted && (look->map || mending->job->request->audit.strict) ? BITANGENT_UP : BITANGENT_DOWN;
}
