/* glTF accessors: typed, strided and sparse arrays, unpacked into floats or indices. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "geometry/model/gltf_compressed.h"

static const char *const types[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

/* Equally spaced elements in a buffer. */
typedef struct {
    const uint8_t *first;
    size_t stride, type, value_size;
} element_run;

/* `holder` has the bufferView and byteOffset, and `typed` the componentType. */
static bool locate_run(gltf_file *file, const json_t *holder, const json_t *typed, size_t count, size_t components,
                       element_run *run) {
    const json_t *view_index = json_object_get(holder, "bufferView");
    byte_span view;
    if (!gltf_view_bytes(file, view_index, &view))
        return false;
    run->type = gltf_whole(json_object_get(typed, "componentType"), 0);
    if (run->type < GLTF_BYTE || run->type > GLTF_FLOAT || run->type == GLTF_UNSIGNED_INT - 1)
        return gltf_fault(file, "an accessor has an unknown componentType");
    run->value_size = gltf_component_size(run->type);
    size_t size = components * run->value_size, offset = gltf_whole(json_object_get(holder, "byteOffset"), 0);
    run->stride = gltf_whole(json_object_get(gltf_item(file, "bufferViews", view_index), "byteStride"), 0);
    if (!run->stride)
        run->stride = size;
    if (run->stride > UINT16_MAX || (count && offset + (count - 1) * run->stride + size > view.size))
        return gltf_fault(file, "an accessor runs past the end of bufferViews[%zu]", gltf_whole(view_index, 0));
    run->first = view.bytes + (count ? offset : 0);
    return true;
}

static double value_at(const element_run *run, size_t element, size_t component, bool normalized) {
    const uint8_t *at = run->first + element * run->stride + component * run->value_size;
    switch (run->type) {
    case GLTF_BYTE: return normalized ? fmax((int8_t)at[0] / 127.0, -1) : (int8_t)at[0];
    case GLTF_UNSIGNED_BYTE: return at[0] / (normalized ? 255.0 : 1);
    case GLTF_SHORT:
        return normalized ? fmax((int16_t)(at[0] | at[1] << 8) / 32767.0, -1) : (int16_t)(at[0] | at[1] << 8);
    case GLTF_UNSIGNED_SHORT: return (at[0] | at[1] << 8) / (normalized ? 65535.0 : 1);
    case GLTF_UNSIGNED_INT: return gltf_load_u32(at);
    default: break;
    }
    uint32_t bits = gltf_load_u32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

typedef struct {
    void *values;
    size_t count, components;
    bool whole; /* uint32_t, not float */
    bool normalized;
} unpacked;

static void unpack_element(const unpacked *out, size_t to, const element_run *run, size_t from) {
    for (size_t c = 0; c < out->components; c++) {
        double value = value_at(run, from, c, out->normalized);
        if (out->whole)
            ((uint32_t *)out->values)[to] = value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
        else
            ((float *)out->values)[to * out->components + c] = (float)value;
    }
}

static bool unpack_sparse(gltf_file *file, const json_t *accessor, const unpacked *out) {
    const json_t *sparse = json_object_get(accessor, "sparse"), *indices = json_object_get(sparse, "indices");
    size_t count = gltf_whole(json_object_get(sparse, "count"), 0);
    element_run places, values;
    if (count > out->count)
        return gltf_fault(file, "a sparse accessor replaces more elements than it has");
    if (count && !(locate_run(file, indices, indices, count, 1, &places) &&
                   locate_run(file, json_object_get(sparse, "values"), accessor, count, out->components, &values)))
        return false;
    for (size_t i = 0; i < count; i++) {
        double place = value_at(&places, i, 0, false);
        if (!(place >= 0 && place < (double)out->count))
            return gltf_fault(file, "a sparse accessor has an index out of range");
        unpack_element(out, (size_t)place, &values, i);
    }
    return true;
}

static void unpack_run(const unpacked *out, const element_run *run) {
    size_t size = out->components * sizeof(float);
    bool as_stored = run->type == (out->whole ? GLTF_UNSIGNED_INT : GLTF_FLOAT) && BYTE_ORDER == LITTLE_ENDIAN;
    for (size_t i = 0; run->first && i < out->count; i++) {
        if (as_stored)
            memcpy((char *)out->values + i * size, run->first + i * run->stride, size);
        else
            unpack_element(out, i, run, i);
    }
}

static bool unpack(gltf_file *file, const json_t *index, size_t wanted, unpacked *out) {
    const json_t *accessor = gltf_item(file, "accessors", index);
    if (!accessor)
        return false;
    size_t position = gltf_whole(index, 0), most = out->whole ? 6 * (size_t)LIMIT_VERTICES : LIMIT_VERTICES;
    out->count = gltf_whole(json_object_get(accessor, "count"), GLTF_BAD_NUMBER);
    out->normalized = json_is_true(json_object_get(accessor, "normalized"));
    if (strcmp(json_get_text(accessor, "type"), types[out->components]) != 0 || out->count == GLTF_BAD_NUMBER)
        return gltf_fault(file, "accessors[%zu] should be a %s with a count", position, types[out->components]);
    /* Encoders split and drop points without always telling the accessors, and viewers believe Draco. */
    const json_t *draco_id = out->whole ? NULL : gltf_draco_attribute(file, index);
    if (draco_id)
        out->count = draco_size_of(file->draco).points;
    if (out->count > most)
        return error_at(file->err, file->at, "the model '%s' is past the limit of %d vertices; split it",
                        file->asset->path, LIMIT_VERTICES);
    if (wanted != SIZE_MAX && out->count != wanted)
        return gltf_fault(file, "accessors[%zu] has %zu elements where %zu are needed", position, out->count, wanted);
    element_run run = {0};
    if (!draco_id && json_object_get(accessor, "bufferView") &&
        !locate_run(file, accessor, accessor, out->count, out->components, &run))
        return false;
    out->values = memory_new(out->count * out->components, sizeof(float));
    unpack_run(out, &run);
    if (draco_id &&
        !draco_copy_attribute(file->draco, gltf_whole(draco_id, 0), out->components, out->normalized, out->values))
        return gltf_fault(file, "its Draco data has no attribute %zu of that type", gltf_whole(draco_id, 0));
    return unpack_sparse(file, accessor, out);
}

static void *read_accessor(gltf_file *file, const json_t *index, unpacked out, size_t *count) {
    if (!unpack(file, index, *count, &out)) {
        free(out.values);
        return NULL;
    }
    *count = out.count;
    return out.values;
}

void *gltf_read_floats(gltf_file *file, const json_t *index, size_t components, size_t *count) {
    return read_accessor(file, index, (unpacked){.components = components}, count);
}

void *gltf_read_named(gltf_file *file, const json_t *index, const char *name, const char *owner, size_t components,
                      size_t *count) {
    file->fault_context[0] = name;
    file->fault_context[1] = owner;
    void *values = gltf_read_floats(file, index, components, count);
    file->fault_context[0] = NULL;
    return values;
}

size_t gltf_components(const gltf_file *file, const json_t *index) {
    const char *type = json_get_text(json_array_get(gltf_list(file, "accessors"), gltf_whole(index, SIZE_MAX)), "type");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i] && !strcmp(types[i], type))
            return i;
    return 0;
}

uint32_t *gltf_read_indices(gltf_file *file, const json_t *index, size_t *count) {
    if (!file->draco)
        return read_accessor(file, index, (unpacked){.components = 1, .whole = true}, count);
    *count = 3 * draco_size_of(file->draco).triangles;
    uint32_t *indices = NEW(uint32_t, *count);
    draco_copy_indices(file->draco, indices);
    return indices;
}
