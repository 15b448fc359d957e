/* The repaired copy of a glTF or GLB file, with its buffers and images. One that needs no change is copied as it is. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "assets/repair/copied_files.h"
#include "assets/repair/gltf_primitive.h"
#include "base/text.h"

/* With the media type of the one that it replaces. */
static void set_data_uri(json_t *owner, byte_span data) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *old = json_get_text(owner, "uri");
    text uri = {0};
    text_add_bytes(&uri, old, strcspn(old, ",") + 1);
    for (size_t at = 0; at < data.size; at += 3) {
        size_t count = data.size - at < 3 ? data.size - at : 3;
        uint32_t bits = 0;
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < count ? data.bytes[at + i] : 0u);
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        text_add_bytes(&uri, group, sizeof group);
    }
    json_object_set_new(owner, "uri", json_stringn_nocheck(uri.chars, uri.length));
    free(uri.chars);
}

static void set_file_uri(json_t *owner, const char *path) {
    text uri = {0};
    text_add_percent_encoded(&uri, path);
    json_object_set_new(owner, "uri", json_string(text_string(&uri)));
    free(uri.chars);
}

/* Writes what `owner`'s URI names: `data`, or when that has no bytes what is there now. */
static bool write_resource(repair_pass *job, gltf_rewriter *store, json_t *owner, needed_kind kind, byte_span data) {
    const char *uri = json_get_text(owner, "uri"), *renamed = NULL;
    if (string_starts_with(uri, "data:")) {
        if (data.bytes)
            set_data_uri(owner, data);
        store->changed |= data.bytes != NULL;
        return true;
    }
    const char *written = model_uri_path(store->file.asset, uri),
               *path = *uri ? model_find_file(job->found.asset, written) : NULL;
    const needed_file file = {kind, path, written, data.bytes, data.size};
    if (path && !copied_files_write_needed(job, &file, &renamed, store->file.err))
        return false;
    if (renamed)
        set_file_uri(owner, renamed);
    store->changed |= renamed != NULL;
    return true;
}

/* Extensions name sounds, light profiles and schemas by URI too. */
static bool write_named_files(repair_pass *job, gltf_rewriter *store, json_t *value) {
    bool ok = write_resource(job, store, value, NEEDED_DATA, (byte_span){0});
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = write_named_files(job, store, json_array_get(value, i));
    for (void *each = json_object_iter(value); ok && each; each = json_object_iter_next(value, each))
        ok = !strcmp(json_object_iter_key(each), "extras") ||
             write_named_files(job, store, json_object_iter_value(each));
    return ok;
}

static bool write_images(repair_pass *job, gltf_rewriter *store) {
    EACH (item, store->root, "images") {
        map_edit *map = &job->maps[item_index];
        byte_span data = {map->bytes, map->size};
        if (data.bytes && !*json_get_text(item, "uri")) {
            gltf_rewriter_release_view(store, item);
            gltf_rewriter_set_view(store, item, data, (view_layout){0});
            map->bytes = NULL;
        } else if (!write_resource(job, store, item, NEEDED_IMAGE, data)) {
            return false;
        }
    }
    return write_named_files(job, store, json_object_get(store->root, "extensions"));
}

/* `*binary` becomes a GLB's new binary chunk, to free(), if that changes. */
static bool write_buffers(repair_pass *job, gltf_rewriter *store, byte_span *binary) {
    bool ok = true;
    EACH (buffer, store->root, "buffers") {
        byte_span packed = {0};
        ok = ok && gltf_rewriter_pack(store, buffer_index, &packed) &&
             write_resource(job, store, buffer, NEEDED_DATA, packed);
        if (packed.bytes && !binary->bytes && !*json_get_text(buffer, "uri"))
            *binary = packed;
        else
            free((void *)packed.bytes);
    }
    return ok;
}

static void forget_unused_draco(json_t *root) {
    EACH (owner, root, "meshes")
        EACH (primitive, owner, "primitives")
            if (gltf_extension(primitive, GLTF_DRACO))
                return;
    static const char *const lists[] = {"extensionsUsed", "extensionsRequired"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH (name, root, lists[i])
            if (json_is_string(name) && !strcmp(json_string_value(name), GLTF_DRACO))
                json_array_remove(name_list, name_index);
        if (!json_array_size(json_object_get(root, lists[i])))
            json_object_del(root, lists[i]);
    }
}

/* With the fewest digits that keep every number, so that 0.1 stays 0.1. */
static char *dump(const json_t *root, size_t layout) {
    for (size_t digits = 15;; digits++) {
        char *json = json_dumps(root, layout | JSON_REAL_PRECISION(digits));
        json_t *again = json_loads(json, JSON_ALLOW_NUL, NULL);
        bool exact = json_equal(root, again) || digits == 17;
        json_decref(again);
        if (exact)
            return json;
        free(json);
    }
}

static void add_word(text *out, size_t value) {
    uint32_t word = htole32((uint32_t)value);
    text_add_bytes(out, (const char *)&word, sizeof word);
}

static void add_chunk(text *out, const char *type, byte_span data, char filler) {
    add_word(out, (data.size + 3) / 4 * 4);
    text_add_bytes(out, type, 4);
    text_add_bytes(out, (const char *)data.bytes, data.size);
    text_add_bytes(out, (const char[]){filler, filler, filler}, -data.size % 4);
}

static void add_glb(text *out, const gltf_file *file, const char *json, byte_span binary) {
    byte_span last = file->binary_chunk.bytes ? file->binary_chunk : file->json;
    text_add(out, "glTF");
    add_word(out, 2);
    add_word(out, 0);
    add_chunk(out, "JSON", (byte_span){(const uint8_t *)json, strlen(json)}, ' ');
    if (file->binary_chunk.bytes)
        add_chunk(out, "BIN", binary.bytes ? binary : file->binary_chunk, '\0');
    /* Extensions may add chunks of their own. */
    const uint8_t *start = file->owned.items[0], *rest = last.bytes + last.size;
    text_add_bytes(out, (const char *)rest, (size_t)(start + gltf_load_u32(start + 8) - rest));
    uint32_t length = htole32((uint32_t)out->length);
    memcpy(out->chars + 8, &length, sizeof length);
}

static bool write_document(repair_pass *job, const gltf_rewriter *store, byte_span binary, error *err) {
    const gltf_file *file = &store->file;
    if (!store->changed)
        return copied_files_write_model(job, NULL, 0, err);
    bool is_glb = string_starts_with(file->owned.items[0], "glTF");
    bool indented = !is_glb && memchr(file->json.bytes, '\n', file->json.size / 2);
    forget_unused_draco(store->root);
    char *json = dump(store->root, indented ? JSON_INDENT(2) : JSON_COMPACT);
    text out = {0};
    if (is_glb)
        add_glb(&out, file, json, binary);
    else
        text_format(&out, "%s\n", json);
    bool ok = out.length <= UINT32_MAX ? copied_files_write_model(job, out.chars, out.length, err)
                                       : error_in(err, file->asset->path, "the copy would pass 4 GiB; split the model");
    free(out.chars);
    free(json);
    return ok;
}

static bool write_meshes(repair_pass *job, gltf_rewriter *store) {
    const model *asset = job->found.asset;
    for (size_t i = 0; i < asset->mesh_count; i++) {
        const mesh_edit *edit = &job->meshes[i];
        if (!edit->normals && !edit->tangents && !edit->reversed)
            continue;
        if (!gltf_primitive_rewrite(store, &asset->meshes[i], edit))
            return false;
        if (asset->meshes[i].file_compressed && !store->file.draco)
            repair_pass_amend(job, job->found.places[i],
                              "Of its plain and its Draco copy, only the plain one is kept.");
    }
    return true;
}

bool repair_write_gltf(repair_pass *job, error *err) {
    gltf_rewriter store;
    byte_span binary = {0};
    bool ok = gltf_rewriter_open(&store, job->found.asset, err) && write_meshes(job, &store) &&
              write_images(job, &store) && write_buffers(job, &store, &binary) &&
              write_document(job, &store, binary, err);
    free((void *)binary.bytes);
    gltf_rewriter_close(&store);
    return ok;
}
