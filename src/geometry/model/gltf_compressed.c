#include "geometry/model/gltf_compressed.h"

#include <meshoptimizer.h>
#include <string.h>

#include "base/limits.h"

enum { LARGE_DRACO_TRIANGLES = 200000 };

static const json_t *draco_of(const gltf_file *file, const json_t *primitive) {
    const json_t *position = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    const json_t *accessor = json_array_get(gltf_list(file, "accessors"), gltf_whole(position, SIZE_MAX));
    bool has_plain_copy = json_object_get(accessor, "bufferView") && !gltf_requires(file, GLTF_DRACO);
    return has_plain_copy ? NULL : gltf_extension(primitive, GLTF_DRACO);
}

const json_t *gltf_meshopt_of(const gltf_file *file, const json_t *view) {
    static const char *const names[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};
    const json_t *buffer = json_array_get(gltf_list(file, "buffers"), gltf_whole(json_object_get(view, "buffer"), 0));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (gltf_extension(view, names[i]) && (gltf_requires(file, names[i]) || !json_object_get(buffer, "uri")))
            return gltf_extension(view, names[i]);
    return NULL;
}

static bool within_limits(gltf_file *file, draco_size size) {
    return (size.points <= LIMIT_VERTICES && size.triangles <= 2 * (size_t)LIMIT_VERTICES) ||
           error_at(file->err, file->at, "the model '%s' would unpack past the limit of %d vertices; split it",
                    file->asset->path, LIMIT_VERTICES);
}

static size_t declared_count(const gltf_file *file, const json_t *index) {
    const json_t *accessor = json_array_get(gltf_list(file, "accessors"), gltf_whole(index, SIZE_MAX));
    return gltf_whole(json_object_get(accessor, "count"), 0);
}

/* The accessors and Draco's own header each give a size, and either may be the one that is false. */
static bool add_draco_size(gltf_file *file, const json_t *primitive, draco_size *total) {
    const json_t *packing = draco_of(file, primitive);
    byte_span bytes;
    if (!packing || !gltf_view_bytes(file, json_object_get(packing, "bufferView"), &bytes))
        return !packing;
    draco_size promised = draco_peek(bytes.bytes, bytes.size);
    size_t points = declared_count(file, json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
    size_t triangles = declared_count(file, json_object_get(primitive, "indices")) / 3;
    total->points += points > promised.points ? points : promised.points;
    total->triangles += triangles > promised.triangles ? triangles : promised.triangles;
    return within_limits(file, *total);
}

bool gltf_check_unpacked_size(gltf_file *file) {
    const json_t *views = gltf_list(file, "bufferViews"), *meshes = gltf_list(file, "meshes");
    double bytes = 0;
    for (size_t i = 0; i < json_array_size(views); i++) {
        const json_t *packing = gltf_meshopt_of(file, json_array_get(views, i));
        bytes += (double)gltf_whole(json_object_get(packing, "count"), 0) *
                 (double)gltf_whole(json_object_get(packing, "byteStride"), 0);
    }
    if (!gltf_may_unpack(file, (size_t)fmin(bytes, (double)GLTF_BAD_NUMBER)))
        return false;
    draco_size total = {0};
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t p = 0; p < json_array_size(primitives); p++)
            if (!add_draco_size(file, json_array_get(primitives, p), &total))
                return false;
    }
    /* Draco's arrays grow by doubling, and would leave holes in the heap of half its size. */
    if (total.triangles > LARGE_DRACO_TRIANGLES)
        memory_stop_keeping_blocks();
    return true;
}

bool gltf_enter_primitive(gltf_file *file, const json_t *primitive) {
    draco_destroy(file->draco);
    file->draco = NULL;
    file->primitive = primitive;
    const json_t *packing = draco_of(file, primitive);
    byte_span bytes;
    if (!packing || !gltf_view_bytes(file, json_object_get(packing, "bufferView"), &bytes))
        return !packing;
    char fault[200];
    file->draco = draco_decode(bytes.bytes, bytes.size, fault, sizeof fault);
    if (file->draco)
        return within_limits(file, draco_size_of(file->draco));
    if (strstr(fault, "version"))
        return error_at(file->err, file->at,
                        "the model '%s' has a version of Draco compression that this machine's library cannot read; "
                        "export it without",
                        file->asset->path);
    return gltf_fault(file, "the Draco data in bufferViews[%zu]: %s",
                      gltf_whole(json_object_get(packing, "bufferView"), 0), fault);
}

const json_t *gltf_draco_attribute(const gltf_file *file, const json_t *accessor_index) {
    json_t *ids = file->draco ? json_object_get(draco_of(file, file->primitive), "attributes") : NULL, *id;
    const char *name;
    json_object_foreach(ids, name, id) {
        if (json_equal(json_object_get(json_object_get(file->primitive, "attributes"), name), accessor_index))
            return id;
    }
    return NULL;
}

/* The library asserts these rules of the extension, and would end the process on a file that breaks them. */
static bool has_valid_layout(const char *mode, const char *filter, size_t count, size_t stride) {
    bool plain = !filter[0] || !strcmp(filter, "NONE");
    if (!strcmp(mode, "TRIANGLES") || !strcmp(mode, "INDICES"))
        return plain && (stride == 2 || stride == 4) && (mode[0] == 'I' || count % 3 == 0);
    if (strcmp(mode, "ATTRIBUTES") != 0 || !stride || stride % 4 || stride > 256)
        return false;
    if (!strcmp(filter, "OCTAHEDRAL") || !strcmp(filter, "COLOR"))
        return stride <= 8;
    return !strcmp(filter, "QUATERNION") ? stride == 8 : plain || !strcmp(filter, "EXPONENTIAL");
}

static bool refuse_meshopt(gltf_file *file, const char *what) {
    return error_at(file->err, file->at,
                    "the model '%s' uses %s of meshopt compression, which this machine's meshoptimizer cannot read; "
                    "export it with EXT_meshopt_compression",
                    file->asset->path, what);
}

/* False for the one filter that no packaged library has. */
static bool undo_filter(const char *filter, void *bytes, size_t count, size_t stride) {
    if (!strcmp(filter, "OCTAHEDRAL"))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (!strcmp(filter, "QUATERNION"))
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (!strcmp(filter, "EXPONENTIAL"))
        meshopt_decodeFilterExp(bytes, count, stride);
    return strcmp(filter, "COLOR") != 0;
}

bool gltf_meshopt_decode(gltf_file *file, const json_t *packing, size_t view_index, byte_span *out) {
    enum { SECOND_VERTEX_CODEC = 0xa1 };
    const char *mode = json_get_text(packing, "mode"), *filter = json_get_text(packing, "filter");
    size_t count = gltf_whole(json_object_get(packing, "count"), 0);
    size_t stride = gltf_whole(json_object_get(packing, "byteStride"), 0);
    if (!has_valid_layout(mode, filter, count, stride))
        return gltf_fault(file, "bufferViews[%zu] has a meshopt mode, filter and stride that do not fit", view_index);
    byte_span packed;
    if (!gltf_range_bytes(file, packing, view_index, &packed))
        return false;
    uint8_t *bytes = memory_new(count, stride);
    LIST_ADD(file->owned, bytes);
    int code = mode[0] == 'A'   ? meshopt_decodeVertexBuffer(bytes, count, stride, packed.bytes, packed.size)
               : mode[0] == 'T' ? meshopt_decodeIndexBuffer(bytes, count, stride, packed.bytes, packed.size)
                                : meshopt_decodeIndexSequence(bytes, count, stride, packed.bytes, packed.size);
    if (code && mode[0] == 'A' && packed.size && packed.bytes[0] == SECOND_VERTEX_CODEC)
        return refuse_meshopt(file, "version 1");
    if (code)
        return gltf_fault(file, "the meshopt data of bufferViews[%zu] does not decode", view_index);
    if (!undo_filter(filter, bytes, count, stride))
        return refuse_meshopt(file, "the COLOR filter");
    *out = (byte_span){bytes, count * stride};
    return true;
}
