/* A capture's pixels, to images. */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "input/capture/decoding.h"

/* A flat normal, so that a normal map that was not recorded turns nothing. */
static uint8_t flat_texel[] = {128, 128, 255, 255};
static const image placeholder = {1, 1, 4, IMAGE_U8, .data = flat_texel};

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

/* One level's pixels, with its layers stacked. */
typedef struct {
    const json_t *data;
    double width, height, type;
} stored_level;

static stored_level stored_as(const json_t *entry, size_t layers) {
    return (stored_level){json_object_get(entry, "data"), json_get_number(entry, "width"),
                          json_get_number(entry, "height") * (double)layers, json_get_number(entry, "type")};
}

static image *decode_level(const decoding *d, const void *context) {
    const stored_level *level = context;
    const image_type type = level->type == CODE_FLOAT          ? IMAGE_F32
                            : level->type == CODE_INT          ? IMAGE_I32
                            : level->type == CODE_UNSIGNED_INT ? IMAGE_U32
                                                               : IMAGE_U8;
    return turn_over(capture_blob(d->request->from, level->data), level->width, level->height, type);
}

/* It takes over `key`. `make` may give NULL. */
static const image *find_cached(const decoding *d, char *key, image *(*make)(const decoding *d, const void *context),
                                const void *context) {
    texture_cache *cache = d->request->textures;
    pthread_mutex_lock(&cache->lock);
    bool known = string_map_has(&cache->index, key);
    image *found = known ? cache->images.items[string_map_get(&cache->index, key)] : make(d, context);
    if (found && !known) {
        string_map_set(&cache->index, key, cache->images.count);
        LIST_ADD(cache->images, found);
    }
    pthread_mutex_unlock(&cache->lock);
    free(key);
    return found;
}

/* GL knows a texture by its image's address, so only samplers that agree in all of `whole` may share one. */
static const image *find_image(const decoding *d, const char *whole, stored_level level) {
    const void *data = capture_blob(d->request->from, level.data);
    return find_cached(d, string_format("%s %p %.17g %.17g %g", whole, data, level.width, level.height, level.type),
                       decode_level, &level);
}

static image *decode_words(const decoding *d, const void *context) {
    (void)d;
    const blob *from = context;
    const size_t row = BUFFER_TEXTURE_WIDTH * sizeof(uint32_t), rows = from->size / row + 1;
    image *made = rows <= LIMIT_IMAGE_SIDE ? image_create(BUFFER_TEXTURE_WIDTH, (int)rows, 1, IMAGE_U32) : NULL;
    for (size_t at = 0; made && at < from->size; at += row)
        memcpy((char *)made->data + (rows - 1) * row - at, from->bytes + at,
               from->size - at < row ? from->size - at : row);
    return made;
}

const image *decoding_image_of_buffer(const decoding *d, blob bytes) {
    return find_cached(d, string_format("buffer %p %zu", (void *)bytes.bytes, bytes.size), decode_words, &bytes);
}

static image_wrap wrap_of(const json_t *entry, size_t axis) {
    const double code = json_number_value(json_array_get(json_object_get(entry, "wrap"), axis));
    if (code == CODE_CLAMP_TO_BORDER && json_object_get(entry, "border"))
        return WRAP_BORDER;
    if (code == CODE_MIRROR_CLAMP_TO_EDGE)
        return WRAP_MIRROR_ONCE;
    return code == CODE_REPEAT ? WRAP_REPEAT : code == CODE_MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_CLAMP;
}

static bool decode_border(const decoding *d, const json_t *entry, uniform *value) {
    const json_t *border = json_object_get(entry, "border");
    const blob *data = capture_blob(d->request->from, json_object_get(border, "data"));
    if (!data || data->size != sizeof value->border)
        return !border;
    memcpy(value->border, data->bytes, sizeof value->border);
    return true;
}

static bool decode_minification(const decoding *d, const json_t *entry, const char *whole, uniform *value) {
    const double filter = json_get_number(entry, "min_filter");
    json_t *range = json_object_get(entry, "lod");
    const json_t *levels = json_object_get(entry, "levels");
    if (isnan(filter))
        return true;
    minification *made = ARENA_NEW(&d->call->pool, minification, 1);
    *made =
        (minification){.nearest = filter == CODE_NEAREST || filter == CODE_NEAREST_MIPMAP_NEAREST ||
                                  filter == CODE_NEAREST_MIPMAP_LINEAR,
                       .blends_levels = filter == CODE_NEAREST_MIPMAP_LINEAR || filter == CODE_LINEAR_MIPMAP_LINEAR};
    value->minified = made;
    if (json_unpack(range, "[FFF!]", &made->least, &made->most, &made->bias) ||
        json_array_size(levels) > MOST_COARSER_LEVELS)
        return false;
    const int rows = value->image->height / uniform_layers_at(value, 0);
    for (int level = 1; level <= (int)json_array_size(levels); level++) {
        const stored_level stored = {
            json_object_get(json_array_get(levels, (size_t)level - 1), "data"), fmax(value->image->width >> level, 1),
            fmax(rows >> level, 1) * uniform_layers_at(value, level), json_get_number(entry, "type")};
        if (!(made->levels[made->level_count++] = find_image(d, whole, stored)))
            return false;
    }
    return true;
}

static bool is_used_by_vertices(const gpu_draw *raw, const char *name) {
    const module *m = raw->vertex->module;
    const size_t length = strcspn(name, "[");
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++)
        if (v->storage == STORAGE_UNIFORM && v->first_use && strcspn(call_name_on_gl(v->name), "[") == length &&
            !strncmp(call_name_on_gl(v->name), name, length))
            return true;
    return false;
}

/* `whole` is the entry as text. Fails without a message. */
static bool decode_pixels(const decoding *d, const json_t *entry, const char *whole, size_t layers, uniform *value) {
    const double target = json_get_number(entry, "target");
    const bool arrayed = target == CODE_TEXTURE_2D_ARRAY,
               for_vertices = is_used_by_vertices(&d->call->raw, value->name);
    /* A fragment shader's 3D textures are colour tables and fog, which would only make its tape long. */
    if (!json_object_get(entry, "data") || (target == CODE_TEXTURE_3D && !for_vertices)) {
        value->image = &placeholder;
        value->layers = arrayed;
        return true;
    }
    value->image = find_image(d, whole, stored_as(entry, layers));
    value->volume = target == CODE_TEXTURE_3D;
    value->layers = arrayed || value->volume ? (int)layers : 0;
    return value->image && (size_t)value->image->height % layers == 0 && decode_border(d, entry, value) &&
           (!for_vertices || decode_minification(d, entry, whole, value));
}

bool decode_texture(const decoding *d, const char *name, const json_t *entry) {
    size_t layers, srgb;
    if (!decoding_count(d, entry, "layers", 1, &layers) || !decoding_count(d, entry, "srgb", 0, &srgb))
        return false;
    uniform value = {.name = name,
                     .wrap = {wrap_of(entry, 0), wrap_of(entry, 1), wrap_of(entry, 2)},
                     .nearest = json_get_number(entry, "filter") == CODE_NEAREST,
                     .srgb = srgb};
    char *written = json_dumps(entry, JSON_COMPACT | JSON_ENCODE_ANY);
    char *whole = string_format("%d %s", is_used_by_vertices(&d->call->raw, name), written);
    const bool ok = decode_pixels(d, entry, whole, layers, &value);
    free(whole);
    free(written);
    if (ok)
        uniforms_add(&d->call->raw.values, value);
    return ok || decoding_fault(d, name);
}

bool decode_textures(decoding *d) {
    d->call->raw.placeholder = &placeholder;
    const char *name;
    json_t *entry;
    json_object_foreach(json_object_get(d->entry, "textures"), name, entry) {
        if (!decode_texture(d, name, entry))
            return false;
    }
    return true;
}

void texture_cache_free(texture_cache *cache) {
    for (size_t i = 0; i < cache->images.count; i++)
        image_destroy(cache->images.items[i]);
    free(cache->images.items);
    string_map_free(&cache->index);
}
