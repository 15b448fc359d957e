#include "geometry/model/gltf_file.h"

#include <endian.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "geometry/model/gltf_compressed.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

void gltf_write_fault(gltf_file *file, const char *format, ...) {
    char what[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    char where[600] = "";
    if (file->fault_context[0])
        snprintf(where, sizeof where, "%.200s of %.300s: ", file->fault_context[0], file->fault_context[1]);
    error_write_at(file->err, file->at, "the model '%s' is damaged or truncated (%s%s); export it again",
                   file->asset->path, where, what);
}

bool gltf_may_unpack(gltf_file *file, size_t bytes) {
    return bytes <= MODEL_MOST_UNPACKED_BYTES ||
           error_at(file->err, file->at, "the model '%s' would unpack past the limit of %zu MiB; split it",
                    file->asset->path, (size_t)LIMIT_UNPACKED_MIB);
}

uint32_t gltf_load_u32(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

static bool take_chunk(byte_span *rest, byte_span *chunk) {
    if (rest->size < CHUNK_HEADER || gltf_load_u32(rest->bytes) > rest->size - CHUNK_HEADER)
        return false;
    *chunk = (byte_span){rest->bytes + CHUNK_HEADER, gltf_load_u32(rest->bytes)};
    *rest = (byte_span){chunk->bytes + chunk->size, rest->size - CHUNK_HEADER - chunk->size};
    return true;
}

static bool split_glb(gltf_file *file, byte_span *json) {
    size_t declared = gltf_load_u32(json->bytes + 8);
    if (declared > json->size || declared < GLB_HEADER)
        return gltf_fault(file, "it has %zu of its %zu bytes", json->size, declared);
    byte_span rest = {json->bytes + GLB_HEADER, declared - GLB_HEADER};
    return (take_chunk(&rest, json) && (rest.size < CHUNK_HEADER || take_chunk(&rest, &file->binary_chunk))) ||
           gltf_fault(file, "a chunk runs past its end");
}

static bool parse_json(gltf_file *file, byte_span json) {
    json_error_t fault;
    file->root = json_parse_saved((const char *)json.bytes, json.size,
                                  JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &fault);
    return file->root || gltf_fault(file, "line %d, column %d: %s", fault.line, fault.column, fault.text);
}

model_outcome gltf_open(gltf_file *file) {
    byte_span json;
    char *bytes = file_read(file->asset->path, MODEL_MOST_BYTES, file->at, &json.size, file->err);
    if (!bytes)
        return MODEL_FAILED;
    LIST_ADD(file->owned, bytes);
    json.bytes = (const uint8_t *)bytes;
    bool binary = json.size >= GLB_HEADER && string_starts_with(bytes, "glTF");
    if (binary && gltf_load_u32(json.bytes + 4) == 1)
        return MODEL_NOT_MINE;
    if (binary && gltf_load_u32(json.bytes + 4) != 2) {
        error_write_at(file->err, file->at,
                       "the model '%s' is GLB version %u, which norma does not know; export it as "
                       "glTF 2.0",
                       file->asset->path, gltf_load_u32(json.bytes + 4));
        return MODEL_FAILED;
    }
    if ((binary && !split_glb(file, &json)) || !parse_json(file, json))
        return MODEL_FAILED;
    file->json = json;
    const char *version = json_get_text(gltf_list(file, "asset"), "version");
    if (version[0] == '1' || (version[0] != '2' && json_is_object(gltf_list(file, "meshes"))))
        return MODEL_NOT_MINE;
    file->buffers = NEW(byte_span, json_array_size(gltf_list(file, "buffers")));
    file->unpacked_views = NEW(byte_span, json_array_size(gltf_list(file, "bufferViews")));
    return gltf_check_support(file) && gltf_check_unpacked_size(file) ? MODEL_READ : MODEL_FAILED;
}

void gltf_close(gltf_file *file) {
    for (size_t i = 0; i < file->owned.count; i++)
        free(file->owned.items[i]);
    free(file->owned.items);
    free(file->buffers);
    free(file->unpacked_views);
    draco_destroy(file->draco);
    json_decref(file->root);
}

size_t gltf_whole(const json_t *value, size_t fallback) {
    if (!value)
        return fallback;
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < (double)GLTF_BAD_NUMBER && number == floor(number) ? (size_t)number
                                                                                      : GLTF_BAD_NUMBER;
}

const json_t *gltf_item(gltf_file *file, const char *list, const json_t *index) {
    size_t position = gltf_whole(index, GLTF_BAD_NUMBER);
    const json_t *item = json_array_get(json_object_get(file->root, list), position);
    if (json_is_object(item))
        return item;
    if (position == GLTF_BAD_NUMBER)
        gltf_write_fault(file, "an index into %s is missing or not a whole number", list);
    else
        gltf_write_fault(file, "it refers to %s[%zu], which is not there", list, position);
    return NULL;
}

bool gltf_data_uri_bytes(gltf_file *file, const char *uri, byte_span *bytes) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *digit = strstr(uri, ";base64,");
    if (!digit)
        return gltf_fault(file, "a data URI is not base64");
    uint8_t values[256] = {0}, *out = NEW(uint8_t, strlen(digit));
    LIST_ADD(file->owned, out);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)alphabet[i]] = (uint8_t)(i + 1);
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (digit += strlen(";base64,"); values[(uint8_t)*digit]; digit++) {
        bits = bits << 6 | (values[(uint8_t)*digit] - 1u);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            out[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *bytes = (byte_span){out, size};
    return true;
}

static bool load_buffer(gltf_file *file, const json_t *buffer, byte_span *bytes) {
    const char *uri = json_get_text(buffer, "uri");
    if (!uri[0]) {
        *bytes = file->binary_chunk;
        return bytes->bytes || gltf_fault(file, "a buffer has no data");
    }
    if (string_starts_with(uri, "data:"))
        return gltf_data_uri_bytes(file, uri, bytes);
    const char *path = model_find_file(file->asset, model_uri_path(file->asset, uri));
    if (!path)
        return error_at(file->err, file->at,
                        "the model '%s' needs '%.400s', which is not a local file; put it beside the model",
                        file->asset->path, uri);
    char *contents = file_read(path, MODEL_MOST_BYTES, file->at, &bytes->size, file->err);
    LIST_ADD(file->owned, contents);
    bytes->bytes = (const uint8_t *)contents;
    return contents != NULL;
}

bool gltf_buffer_bytes(gltf_file *file, size_t index, byte_span *bytes) {
    const json_t *buffer = json_array_get(gltf_list(file, "buffers"), index);
    if (!buffer)
        return gltf_fault(file, "it refers to buffers[%zu], which is not there", index);
    if (!file->buffers[index].bytes && !load_buffer(file, buffer, &file->buffers[index]))
        return false;
    *bytes = file->buffers[index];
    return true;
}

bool gltf_range_bytes(gltf_file *file, const json_t *range, size_t view_index, byte_span *bytes) {
    const json_t *index = json_object_get(range, "buffer"), *buffer = gltf_item(file, "buffers", index);
    byte_span whole;
    if (!buffer || !gltf_buffer_bytes(file, gltf_whole(index, 0), &whole))
        return false;
    size_t offset = gltf_whole(json_object_get(range, "byteOffset"), 0);
    size_t length = gltf_whole(json_object_get(range, "byteLength"), GLTF_BAD_NUMBER);
    if (offset + length > whole.size) {
        const char *uri = json_get_text(buffer, "uri");
        return gltf_fault(file, "bufferViews[%zu] runs past the %zu bytes of %.200s", view_index, whole.size,
                          uri[0] && !string_starts_with(uri, "data:") ? uri : "its buffer");
    }
    *bytes = (byte_span){whole.bytes + offset, length};
    return true;
}

bool gltf_view_bytes(gltf_file *file, const json_t *view_index, byte_span *bytes) {
    const json_t *view = gltf_item(file, "bufferViews", view_index), *packing = gltf_meshopt_of(file, view);
    size_t index = gltf_whole(view_index, 0);
    if (!packing)
        return view && gltf_range_bytes(file, view, index, bytes);
    byte_span *unpacked = &file->unpacked_views[index];
    if (!unpacked->bytes && !gltf_meshopt_decode(file, packing, index, unpacked))
        return false;
    *bytes = *unpacked;
    return true;
}
