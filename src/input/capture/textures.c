/* A capture's pixels, to images. */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "input/capture/decoding.h"

/* A flat normal, so that a normal map that was not recorded turns nothing. */
static uint8_t flat_texel[] = {128, 128, 255, 255};
static const image placeholder = {1, 1, 4, IMAGE_U8, flat_texel};

/* NULL unless the data has that size. */
static image *turn_over(const blob *data, double width, double height, image_type type) {
    bool fits = data && width >= 1 && height >= 1 && width <= LIMIT_IMAGE_SIDE && width == floor(width) &&
                height == floor(height) && 4 * width * height * (double)image_value_bytes(type) == (double)data->size;
    image *made = fits ? image_create((int)width, (int)height, 4, type) : NULL;
    size_t row = fits ? data->size / (size_t)height : 0;
    for (size_t at = 0; fits && at < data->size; at += row)
        memcpy((char *)made->data + at, data->bytes + data->size - row - at, row);
    return made;
}

image *call_picture(const call_request *request) {
    double index = json_get_number(json_array_get(request->frame->draws, request->index), "picture");
    const json_t *entry = json_array_get(request->frame->pictures, index > 0 && index < INT32_MAX ? (size_t)index : 0);
    double height = json_get_number(entry, "height");
    return turn_over(capture_blob(request->from, json_object_get(entry, "data")), json_get_number(entry, "width"),
                     height <= LIMIT_IMAGE_SIDE ? height : 0, IMAGE_U8);
}

static const image *find_image(const decoding *d, const json_t *entry, size_t layers) {
    texture_cache *cache = d->request->textures;
    double width = json_get_number(entry, "width"), code = json_get_number(entry, "type");
    double height = json_get_number(entry, "height") * (double)layers;
    char *key = string_format("%.16s %.17g %.17g %g", json_get_text(entry, "data"), width, height, code);
    bool known = string_map_has(&cache->index, key);
    image_type type = code == CODE_FLOAT          ? IMAGE_F32
                      : code == CODE_INT          ? IMAGE_I32
                      : code == CODE_UNSIGNED_INT ? IMAGE_U32
                                                  : IMAGE_U8;
    image *found = known
                       ? cache->images.items[string_map_get(&cache->index, key)]
                       : turn_over(capture_blob(d->request->from, json_object_get(entry, "data")), width, height, type);
    if (found && !known) {
        string_map_set(&cache->index, key, cache->images.count);
        LIST_ADD(cache->images, found);
    }
    free(key);
    return found;
}

static image_wrap wrap_of(const json_t *entry, size_t axis) {
    double code = json_number_value(json_array_get(json_object_get(entry, "wrap"), axis));
    return code == CODE_REPEAT ? WRAP_REPEAT : code == CODE_MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_CLAMP;
}

bool decode_textures(decoding *d) {
    gpu_draw *raw = &d->call->raw;
    raw->placeholder = &placeholder;
    const char *name;
    json_t *entry;
    json_object_foreach(json_object_get(d->entry, "textures"), name, entry) {
        size_t layers, srgb;
        if (!decoding_count(d, entry, "layers", 1, &layers) || !decoding_count(d, entry, "srgb", 0, &srgb))
            return false;
        bool recorded = json_object_get(entry, "data"),
             arrayed = json_get_number(entry, "target") == CODE_TEXTURE_2D_ARRAY;
        const json_t *reduced = json_object_get(entry, "reduced");
        uniform value = {.name = name,
                         .image = recorded ? find_image(d, entry, layers) : &placeholder,
                         .reduced = reduced ? find_image(d, reduced, 1) : NULL,
                         .wrap = {wrap_of(entry, 0), wrap_of(entry, 1)},
                         .nearest = json_get_number(entry, "filter") == CODE_NEAREST,
                         .srgb = srgb,
                         .layers = !arrayed   ? 0
                                   : recorded ? (int)layers
                                              : 1};
        if (!value.image || (reduced && !value.reduced) || (recorded && (size_t)value.image->height % layers))
            return decoding_fault(d, name);
        uniforms_add(&raw->values, value);
    }
    return true;
}

void texture_cache_free(texture_cache *cache) {
    for (size_t i = 0; i < cache->images.count; i++)
        image_destroy(cache->images.items[i]);
    free(cache->images.items);
    string_map_free(&cache->index);
}
