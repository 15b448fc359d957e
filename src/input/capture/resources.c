/* A SPIR-V shader's buffers and textures, from their sets and bindings to the names that its translation has. */
#include <stdlib.h>
#include <string.h>

#include "input/capture/decoding.h"

/* The list of what is bound there, which has several entries for an array. May be NULL. */
static const json_t *bound_at(const decoding *d, binding_point at) {
    char key[32];
    snprintf(key, sizeof key, "%u.%u", at.set, at.binding);
    return json_object_get(json_object_get(d->entry, "resources"), key);
}

static bool find_buffer(const decoding *d, binding_point at, const char *user, blob *bytes) {
    const json_t *entry = at.set == PUSH_CONSTANTS_SET ? json_object_get(d->entry, "push_constants")
                                                       : json_object_get(json_array_get(bound_at(d, at), 0), "buffer");
    const blob *whole = capture_blob(d->request->from, json_object_get(entry, "data"));
    size_t offset, size;
    *bytes = (blob){0};
    if (!entry) {
        d->call->unread = arena_format(&d->call->pool, "no buffer was bound for '%.80s'", user);
        return true;
    }
    if (!whole)
        return decoding_fault(d, "resources");
    if (!decoding_count(d, entry, "offset", 0, &offset) || !decoding_count(d, entry, "size", whole->size, &size))
        return false;
    offset = offset < whole->size ? offset : whole->size;
    *bytes = (blob){whole->bytes + offset, size < whole->size - offset ? size : whole->size - offset};
    return true;
}

/* What lies outside the buffer is zero. */
static double read_number(blob from, size_t offset, const numbers_layout *layout) {
    union {
        uint32_t bits;
        float single;
    } stored = {0};
    if (from.bytes && offset + layout->scalar_bytes <= from.size)
        memcpy(&stored, from.bytes + offset, layout->scalar_bytes);
    if (layout->kind != SCALAR_FLOAT)
        return decoding_integer(stored.bits, 8 * (size_t)layout->scalar_bytes, layout->kind == SCALAR_INT, false);
    return layout->scalar_bytes == sizeof(float) ? stored.single : decoding_half((uint16_t)stored.bits);
}

static bool decode_uniform(const decoding *d, const buffer_uniform *wanted) {
    blob from;
    if (!find_buffer(d, wanted->at, wanted->name, &from))
        return false;
    const numbers_layout *layout = &wanted->numbers;
    const size_t each = (size_t)layout->rows * layout->columns, count = each * wanted->elements;
    double *numbers = ARENA_NEW(&d->call->pool, double, count);
    for (size_t i = 0; i < count; i++) {
        const size_t element = i / each, column = i % each / layout->rows, row = i % layout->rows;
        numbers[i] = read_number(
            from, wanted->offset + element * wanted->stride + column * layout->column_step + row * layout->row_step,
            layout);
    }
    uniforms_add(&d->call->raw.values, (uniform){.name = wanted->name, .numbers = numbers, .count = count});
    return true;
}

static bool decode_buffer_texture(const decoding *d, const buffer_texture *wanted) {
    blob from;
    if (!find_buffer(d, wanted->at, wanted->name, &from))
        return false;
    const image *words = decoding_image_of_buffer(d, from);
    if (!words)
        d->call->unread = "one of its storage buffers is larger than norma can replay, which is 256 MiB";
    uniforms_add(&d->call->raw.values,
                 (uniform){.name = wanted->name, .image = words, .nearest = true, .holds_buffer = true});
    uniforms_add_number(&d->call->raw.values, wanted->size_name, (double)from.size);
    return true;
}

/* A sampler's settings are added to the texture's entry, as a capture of GL has them. */
static bool decode_sampled(const decoding *d, const module *m, const sampled_texture *wanted) {
    const shader_variable *declared = module_find(m, STORAGE_UNIFORM, wanted->name);
    const json_t *images = bound_at(d, wanted->image), *samplers = bound_at(d, wanted->sampler);
    bool ok = true;
    for (size_t i = 0; ok && declared && i < declared->count && i < json_array_size(images); i++) {
        json_t *entry = json_object();
        json_object_update(entry, json_object_get(json_array_get(images, i), "texture"));
        json_object_update(entry,
                           json_object_get(json_array_get(samplers, json_array_size(samplers) > 1 ? i : 0), "sampler"));
        ok = decode_texture(
            d, declared->elements ? arena_format(&d->call->pool, "%s[%zu]", wanted->name, i) : wanted->name, entry);
        json_decref(entry);
    }
    return ok;
}

bool decode_resources(const decoding *d, const program *stage) {
    const shader_resources *all = &stage->resources;
    bool ok = true;
    for (size_t i = 0; ok && i < all->uniforms.count; i++)
        ok = decode_uniform(d, &all->uniforms.items[i]);
    for (size_t i = 0; ok && i < all->buffers.count; i++)
        ok = decode_buffer_texture(d, &all->buffers.items[i]);
    for (size_t i = 0; ok && i < all->textures.count; i++)
        ok = decode_sampled(d, stage->module, &all->textures.items[i]);
    return ok;
}
