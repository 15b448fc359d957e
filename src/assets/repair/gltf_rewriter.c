#include "assets/repair/gltf_rewriter.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "geometry/model/gltf_compressed.h"

/* Components need 4, and some extensions' tables 8. */
enum { ALIGNMENT = 8 };

/* The object that says where a view's bytes are stored: itself, or its meshopt extension. */
static json_t *range_of(json_t *view) {
    json_t *extensions = json_object_get(view, "extensions");
    for (void *each = json_object_iter(extensions); each; each = json_object_iter_next(extensions, each))
        if (json_object_get(json_object_iter_value(each), "buffer"))
            return json_object_iter_value(each);
    return view;
}

static void count_use(size_t *uses, size_t count, const json_t *index) {
    if (gltf_whole(index, SIZE_MAX) < count)
        uses[gltf_whole(index, 0)]++;
}

static void count_view_uses(gltf_rewriter *store, json_t *value) {
    count_use(store->view_uses, store->view_count, json_object_get(value, "bufferView"));
    for (size_t i = 0; i < json_array_size(value); i++)
        count_view_uses(store, json_array_get(value, i));
    for (void *each = json_object_iter(value); each; each = json_object_iter_next(value, each))
        count_view_uses(store, json_object_iter_value(each));
}

static void count_attributes(gltf_rewriter *store, json_t *attributes) {
    for (void *each = json_object_iter(attributes); each; each = json_object_iter_next(attributes, each))
        count_use(store->accessor_uses, store->accessor_count, json_object_iter_value(each));
}

static void count_accessor_uses(gltf_rewriter *store) {
    EACH (owner, store->root, "meshes") {
        EACH (primitive, owner, "primitives") {
            count_use(store->accessor_uses, store->accessor_count, json_object_get(primitive, "indices"));
            count_attributes(store, json_object_get(primitive, "attributes"));
            EACH (target, primitive, "targets")
                count_attributes(store, target);
        }
    }
    EACH (animation, store->root, "animations")
        EACH (sampler, animation, "samplers")
            count_attributes(store, sampler);
    EACH (node, store->root, "nodes")
        count_attributes(store, json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes"));
}

static void find_meshopt(gltf_rewriter *store) {
    EACH (view, store->file.root, "bufferViews") {
        const size_t buffer = gltf_whole(json_object_get(view, "buffer"), 0);
        const json_t *packing = gltf_meshopt_of(&store->file, view);
        if (!packing || buffer == store->home ||
            json_object_get(json_array_get(gltf_list(&store->file, "buffers"), buffer), "uri"))
            continue;
        store->meshopt = packing == gltf_extension(view, "EXT_meshopt_compression") ? "EXT_meshopt_compression"
                                                                                    : "KHR_meshopt_compression";
        store->unpacked_home = buffer;
    }
}

bool gltf_rewriter_open(gltf_rewriter *store, model *asset, error *err) {
    *store = (gltf_rewriter){.file = {.asset = asset, .at = {.file = asset->path}, .err = err}};
    model_outcome outcome = gltf_open(&store->file);
    if (outcome != MODEL_READ)
        return outcome == MODEL_NOT_MINE && error_in(err, asset->path, "glTF 1.0 is not rewritten; convert it to 2.0");
    /* Once more, since the reader holds whole numbers as reals. */
    byte_span json = store->file.json;
    json_error_t fault;
    store->root =
        json_parse_saved((const char *)json.bytes, json.size, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &fault);
    if (!store->root)
        return error_at(err, ((location){asset->path, fault.line, fault.column}), "this cannot be rewritten: %s",
                        fault.text);
    json_t *views = json_object_get(store->root, "bufferViews");
    store->accessor_uses =
        NEW(size_t, store->accessor_count = json_array_size(json_object_get(store->root, "accessors")));
    store->view_uses = NEW(size_t, store->view_count = json_array_size(views));
    store->repacked = NEW(bool, json_array_size(json_object_get(store->root, "buffers")));
    store->home = gltf_whole(json_object_get(range_of(json_array_get(views, 0)), "buffer"), 0);
    for (size_t i = 0; i < store->view_count; i++)
        LIST_ADD(store->fresh, (byte_span){0});
    find_meshopt(store);
    count_accessor_uses(store);
    count_view_uses(store, store->root);
    return true;
}

void gltf_rewriter_close(gltf_rewriter *store) {
    for (size_t i = 0; i < store->fresh.count; i++)
        free((void *)store->fresh.items[i].bytes);
    free(store->fresh.items);
    free(store->free_views.items);
    free(store->repacked);
    free(store->view_uses);
    free(store->accessor_uses);
    json_decref(store->root);
    gltf_close(&store->file);
}

void gltf_rewriter_release_view(gltf_rewriter *store, json_t *owner) {
    size_t index = gltf_whole(json_object_get(owner, "bufferView"), SIZE_MAX);
    if (index < store->view_count && !--store->view_uses[index])
        LIST_ADD(store->free_views, index);
    json_object_del(owner, "bufferView");
}

static void set_whole(json_t *object, const char *key, size_t value) {
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

static void mark_repacked(gltf_rewriter *store, size_t buffer) {
    if (buffer < json_array_size(json_object_get(store->root, "buffers")))
        store->repacked[buffer] = true;
}

static byte_span meshopt_encode(byte_span plain, view_layout layout) {
    const size_t count = plain.size / layout.stride;
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    if (layout.target == GLTF_ARRAY_BUFFER) {
        const size_t most = meshopt_encodeVertexBufferBound(count, layout.stride);
        uint8_t *packed = NEW(uint8_t, most);
        return (byte_span){packed, meshopt_encodeVertexBuffer(packed, most, plain.bytes, count, layout.stride)};
    }
    unsigned *indices = NEW(unsigned, count);
    for (size_t i = 0; i < plain.size; i++)
        indices[i / layout.stride] |= (unsigned)plain.bytes[i] << 8 * (i % layout.stride);
    const size_t most = meshopt_encodeIndexBufferBound(count, UINT32_MAX);
    uint8_t *packed = NEW(uint8_t, most);
    const size_t size = meshopt_encodeIndexBuffer(packed, most, indices, count);
    free(indices);
    return (byte_span){packed, size};
}

/* Moves the view to the end of the buffer without bytes, and returns what its extension stores instead of `plain`. */
static byte_span compress_view(gltf_rewriter *store, json_t *view, byte_span plain, view_layout layout) {
    json_t *buffer = json_array_get(json_object_get(store->root, "buffers"), store->unpacked_home);
    const size_t start = (gltf_whole(json_object_get(buffer, "byteLength"), 0) + 3) / 4 * 4;
    set_whole(view, "buffer", store->unpacked_home);
    set_whole(view, "byteOffset", start);
    set_whole(buffer, "byteLength", start + plain.size);
    const byte_span packed = meshopt_encode(plain, layout);
    json_t *packing = json_pack("{ss}", "mode", layout.target == GLTF_ARRAY_BUFFER ? "ATTRIBUTES" : "TRIANGLES");
    set_whole(packing, "buffer", store->home);
    set_whole(packing, "byteLength", packed.size);
    set_whole(packing, "byteStride", layout.stride);
    set_whole(packing, "count", plain.size / layout.stride);
    json_object_set_new(view, "extensions", json_pack("{so}", store->meshopt, packing));
    free((void *)plain.bytes);
    return packed;
}

void gltf_rewriter_set_view(gltf_rewriter *store, json_t *owner, byte_span bytes, view_layout layout) {
    json_t *views = json_object_get(store->root, "bufferViews");
    size_t index = store->free_views.count ? store->free_views.items[--store->free_views.count] : store->fresh.count;
    if (index == store->fresh.count) {
        json_array_append_new(views, json_object());
        LIST_ADD(store->fresh, (byte_span){0});
    }
    json_t *view = json_array_get(views, index);
    mark_repacked(store, gltf_whole(json_object_get(range_of(view), "buffer"), store->home));
    mark_repacked(store, store->home);
    static const char *const outdated[] = {"extensions", "byteStride", "target"};
    for (size_t i = 0; i < COUNT_OF(outdated); i++)
        json_object_del(view, outdated[i]);
    set_whole(view, "buffer", store->home);
    set_whole(view, "byteLength", bytes.size);
    if (layout.is_padded)
        set_whole(view, "byteStride", layout.stride);
    if (layout.target)
        set_whole(view, "target", (size_t)layout.target);
    const bool is_compressed = store->meshopt && layout.stride > 1; /* meshopt has no indices of one byte */
    store->fresh.items[index] = is_compressed ? compress_view(store, view, bytes, layout) : bytes;
    set_whole(owner, "bufferView", index);
    store->changed = true;
}

json_t *gltf_rewriter_claim_accessor(gltf_rewriter *store, json_t *owner, const char *key) {
    json_t *accessors = json_object_get(store->root, "accessors");
    size_t index = gltf_whole(json_object_get(owner, key), SIZE_MAX);
    json_t *accessor = json_array_get(accessors, index);
    if (accessor && !--store->accessor_uses[index]) {
        gltf_rewriter_release_view(store, json_object_get(json_object_get(accessor, "sparse"), "indices"));
        gltf_rewriter_release_view(store, json_object_get(json_object_get(accessor, "sparse"), "values"));
        gltf_rewriter_release_view(store, accessor);
    } else {
        accessor = accessor ? json_deep_copy(accessor) : json_object();
        set_whole(owner, key, json_array_size(accessors));
        json_array_append_new(accessors, accessor);
    }
    json_object_del(accessor, "sparse");
    json_object_del(accessor, "byteOffset");
    return accessor;
}

typedef struct {
    json_t *range;
    size_t start, end;
} stored_range;

static int by_start(const void *a, const void *b) {
    size_t first = ((const stored_range *)a)->start, second = ((const stored_range *)b)->start;
    return (first > second) - (first < second);
}

static void pad_to(text *out, size_t phase) {
    static const char zeros[ALIGNMENT] = {0};
    text_add_bytes(out, zeros, (phase % ALIGNMENT + ALIGNMENT - out->length % ALIGNMENT) % ALIGNMENT);
}

/* Ranges that overlap go on doing so, and each keeps its alignment. */
static bool keep_ranges(gltf_rewriter *store, stored_range *ranges, size_t count, byte_span stored, text *out) {
    qsort(ranges, count, sizeof *ranges, by_start);
    size_t copied_to = 0;
    for (const stored_range *each = ranges; each < ranges + count; each++) {
        if (each->end > stored.size)
            return gltf_fault(&store->file, "a view runs past the %zu bytes of its buffer", stored.size);
        if (each->start >= copied_to)
            pad_to(out, copied_to = each->start);
        set_whole(each->range, "byteOffset", out->length - (copied_to - each->start));
        if (each->end > copied_to) {
            text_add_bytes(out, (const char *)stored.bytes + copied_to, each->end - copied_to);
            copied_to = each->end;
        }
    }
    return true;
}

static void add_range(stored_range *ranges, size_t *count, json_t *range, size_t buffer) {
    size_t start = gltf_whole(json_object_get(range, "byteOffset"), 0);
    if (gltf_whole(json_object_get(range, "buffer"), SIZE_MAX) == buffer)
        ranges[(*count)++] = (stored_range){range, start, start + gltf_whole(json_object_get(range, "byteLength"), 0)};
}

bool gltf_rewriter_pack(gltf_rewriter *store, size_t buffer, byte_span *packed) {
    *packed = (byte_span){0};
    byte_span stored;
    if (!store->repacked[buffer])
        return true;
    if (!gltf_buffer_bytes(&store->file, buffer, &stored))
        return false;
    stored_range *ranges = NEW(stored_range, 2 * store->fresh.count);
    size_t count = 0;
    EACH (view, store->root, "bufferViews") {
        if (store->fresh.items[view_index].bytes)
            continue;
        add_range(ranges, &count, view, buffer);
        if (range_of(view) != view)
            add_range(ranges, &count, range_of(view), buffer);
    }
    text out = {0};
    bool ok = keep_ranges(store, ranges, count, stored, &out);
    free(ranges);
    EACH (view, store->root, "bufferViews") {
        byte_span fresh = store->fresh.items[view_index];
        if (fresh.bytes && buffer == store->home) {
            pad_to(&out, 0);
            set_whole(range_of(view), "byteOffset", out.length);
            text_add_bytes(&out, (const char *)fresh.bytes, fresh.size);
        }
    }
    /* A GLB's chunk must end on a word, and no buffer may be empty. */
    text_add_bytes(&out, "\0\0\0", out.length ? -out.length % 4 : 4);
    set_whole(json_array_get(json_object_get(store->root, "buffers"), buffer), "byteLength", out.length);
    *packed = (byte_span){(const uint8_t *)out.chars, out.length};
    return ok;
}
