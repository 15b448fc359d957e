/* The container of a glTF 2.0 model: its JSON, its buffers, and the accessors into them. */
#pragma once

#include "base/json.h"
#include "geometry/model/draco.h"
#include "geometry/model/model_reader.h"

#define GLTF_DRACO "KHR_draco_mesh_compression"

enum { GLTF_BYTE = 5120, GLTF_UNSIGNED_BYTE, GLTF_SHORT, GLTF_UNSIGNED_SHORT, GLTF_UNSIGNED_INT = 5125, GLTF_FLOAT };

static inline size_t gltf_component_size(size_t type) {
    return type <= GLTF_UNSIGNED_BYTE ? 1 : type <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

typedef struct {
    const uint8_t *bytes;
    size_t size;
} byte_span;

typedef struct {
    model *asset;
    location at;
    error *err;
    json_t *root;
    const char *fault_context[2]; /* for faults, while not NULL: what is being read, and of what */
    byte_span json, binary_chunk;
    byte_span *buffers, *unpacked_views; /* each is read when first needed */
    const json_t *primitive;             /* the one entered */
    draco_geometry *draco;               /* its geometry, if that is compressed */
    LIST(void *) owned;
} gltf_file;

/* `file` needs its first three members. Close it whatever the outcome. */
model_outcome gltf_open(gltf_file *file);
void gltf_close(gltf_file *file);

/* False, with an error that names it, when the file needs a version or an extension that is not known. */
bool gltf_check_support(gltf_file *file);
bool gltf_requires(const gltf_file *file, const char *extension);

PRINTF_LIKE(2) void gltf_write_fault(gltf_file *file, const char *format, ...);

/* Reports that the model breaks the specification, and yields false. */
#define gltf_fault(...) (gltf_write_fault(__VA_ARGS__), error_false())

/* False, with an error, when `bytes` is past the limit on what a model unpacks to. */
bool gltf_may_unpack(gltf_file *file, size_t bytes);

/* A member that is a whole number; `fallback` when absent, and GLTF_BAD_NUMBER when it is anything else. */
#define GLTF_BAD_NUMBER ((size_t)1 << 40)
size_t gltf_whole(const json_t *value, size_t fallback);

static inline const json_t *gltf_list(const gltf_file *file, const char *name) {
    return json_object_get(file->root, name);
}

static inline const json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

static inline double gltf_number(const json_t *value, double fallback) {
    return json_is_number(value) ? json_number_value(value) : fallback;
}

static inline double gltf_element(const json_t *object, const char *key, size_t index, double fallback) {
    return gltf_number(json_array_get(json_object_get(object, key), index), fallback);
}

/* The object that `index` selects in a top-level list such as "meshes"; NULL, with a fault, when there is none. */
const json_t *gltf_item(gltf_file *file, const char *list, const json_t *index);

/* All last until the file is closed. A view is unpacked; a buffer, and the range that `range` (bufferViews[view_index]
 * or its extension) names in one, are as stored. */
bool gltf_buffer_bytes(gltf_file *file, size_t index, byte_span *bytes);
bool gltf_range_bytes(gltf_file *file, const json_t *range, size_t view_index, byte_span *bytes);
bool gltf_view_bytes(gltf_file *file, const json_t *view_index, byte_span *bytes);
bool gltf_data_uri_bytes(gltf_file *file, const char *uri, byte_span *bytes);

/* Call it before a primitive's accessors are read: under Draco they have no bytes of their own. NULL leaves it. */
bool gltf_enter_primitive(gltf_file *file, const json_t *primitive);

/* An accessor's elements of `components` values each, to free(). `*count` is the number wanted, or SIZE_MAX to learn
 * it. Quantised values are scaled as the accessor says, and sparse ones put in place. */
void *gltf_read_floats(gltf_file *file, const json_t *index, size_t components, size_t *count);

/* gltf_read_floats, with faults that name the attribute and its owner. */
void *gltf_read_named(gltf_file *file, const json_t *index, const char *name, const char *owner, size_t components,
                      size_t *count);

/* Of one element of the accessor; 0 for an unknown type. */
size_t gltf_components(const gltf_file *file, const json_t *index);
uint32_t *gltf_read_indices(gltf_file *file, const json_t *index, size_t *count);

/* Little-endian, at any alignment. */
uint32_t gltf_load_u32(const uint8_t *bytes);
