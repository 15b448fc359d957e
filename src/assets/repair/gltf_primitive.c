#include "assets/repair/gltf_primitive.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/forest.h"
#include "geometry/model/draco_edit.h"

enum { TRIANGLES = 4 };

typedef struct {
    gltf_rewriter *store;
    const model_mesh *part;
    size_t file_count; /* of vertices */
    uint32_t *in_file; /* by vertex; NULL when the file's vertices are still the mesh's, one for one */
} rewriting;

static void put(uint8_t *to, size_t size, uint32_t bits) {
    bits = htole32(bits);
    memcpy(to, &bits, size);
}

/* The value as the file stores it. */
static double stored_value(float value, size_t type, bool normalized) {
    static const double scales[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    return type == GLTF_FLOAT
               ? (double)value
               : rint((double)value * (normalized && type <= GLTF_UNSIGNED_SHORT ? scales[type - GLTF_BYTE] : 1));
}

static void set_bounds(json_t *accessor, const char *key, const double *bounds, size_t width, size_t type) {
    json_t *array = json_array();
    for (size_t c = 0; c < width; c++)
        json_array_append_new(array, type == GLTF_FLOAT ? json_real(bounds[c]) : json_integer((json_int_t)bounds[c]));
    if (json_object_get(accessor, key) && json_array_size(array) == width)
        json_object_set(accessor, key, array);
    json_decref(array);
}

/* `rows` says which row of `values` each vertex takes, or is NULL for its own. */
static void fill_accessor(const rewriting *job, json_t *accessor, const float *values, size_t width,
                          const uint32_t *rows) {
    size_t type = gltf_whole(json_object_get(accessor, "componentType"), GLTF_FLOAT), size = gltf_component_size(type);
    size_t count = job->part->vertex_count, stride = (size * width + 3) / 4 * 4;
    bool normalized = json_is_true(json_object_get(accessor, "normalized"));
    uint8_t *bytes = memory_new(count, stride);
    double least[16] = {0}, most[16] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < width; c++) {
            float value = values[(rows ? rows[i] : i) * width + c];
            double stored = stored_value(value, type, normalized);
            uint32_t bits = type == GLTF_FLOAT ? 0 : (uint32_t)(int64_t)stored;
            if (type == GLTF_FLOAT)
                memcpy(&bits, &value, sizeof bits);
            put(bytes + i * stride + c * size, size, bits);
            if (!i || stored < least[c])
                least[c] = stored;
            if (!i || stored > most[c])
                most[c] = stored;
        }
    }
    json_object_set_new(accessor, "count", json_integer((json_int_t)count));
    set_bounds(accessor, "min", least, width, type);
    set_bounds(accessor, "max", most, width, type);
    gltf_rewriter_set_view(job->store, accessor, (byte_span){bytes, count * stride},
                           (view_layout){GLTF_ARRAY_BUFFER, stride, .is_padded = stride != size * width});
}

static bool fits_unit_range(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(values[i]) <= 1))
            return false;
    return true;
}

static void declare_floats(json_t *accessor, size_t width) {
    json_object_del(accessor, "normalized");
    json_object_update_new(accessor,
                           json_pack("{si ss}", "componentType", GLTF_FLOAT, "type", width == 3 ? "VEC3" : "VEC4"));
}

/* Quantised vectors stay so. */
static void write_vectors(const rewriting *job, json_t *attributes, const char *name, const float *values,
                          size_t width) {
    json_t *accessor = gltf_rewriter_claim_accessor(job->store, attributes, name);
    const size_t type = gltf_whole(json_object_get(accessor, "componentType"), GLTF_FLOAT);
    const bool is_quantised =
        (type == GLTF_BYTE || type == GLTF_SHORT) && json_is_true(json_object_get(accessor, "normalized"));
    if (!is_quantised || !fits_unit_range(values, width * job->part->vertex_count))
        declare_floats(accessor, width);
    fill_accessor(job, accessor, values, width, NULL);
}

/* `stored` is `attributes` as the file has them. */
static bool carry_over(const rewriting *job, const json_t *stored, json_t *attributes, const char *name) {
    gltf_file *file = &job->store->file;
    const json_t *index = json_object_get(stored, name);
    size_t width = gltf_components(file, index), count = job->file_count;
    float *values = gltf_read_named(file, index, name, job->part->label, width, &count);
    if (values)
        fill_accessor(job, gltf_rewriter_claim_accessor(job->store, attributes, name), values, width, job->in_file);
    free(values);
    return values != NULL;
}

/* `normals` and `tangents` are NULL where they have not changed. Those that `in_draco` lists are left out. */
static bool write_attributes(const rewriting *job, const json_t *stored, json_t *attributes, const json_t *in_draco,
                             float (*normals)[3], float (*tangents)[4]) {
    for (void *each = json_object_iter(attributes); job->in_file && each;
         each = json_object_iter_next(attributes, each)) {
        const char *name = json_object_iter_key(each);
        bool replaced = (normals && !strcmp(name, "NORMAL")) || (tangents && !strcmp(name, "TANGENT"));
        if (!replaced && !json_object_get(in_draco, name) && !carry_over(job, stored, attributes, name))
            return false;
    }
    if (normals && !json_object_get(in_draco, "NORMAL"))
        write_vectors(job, attributes, "NORMAL", *normals, 3);
    if (tangents && !json_object_get(in_draco, "TANGENT"))
        write_vectors(job, attributes, "TANGENT", *tangents, 4);
    return true;
}

static json_t *declare_indices(const rewriting *job, json_t *primitive, size_t count, size_t vertices) {
    json_t *accessor = gltf_rewriter_claim_accessor(job->store, primitive, "indices");
    /* The greatest value of each type is reserved. */
    size_t needed = vertices > UINT16_MAX  ? GLTF_UNSIGNED_INT
                    : vertices > UINT8_MAX ? GLTF_UNSIGNED_SHORT
                                           : GLTF_UNSIGNED_BYTE;
    size_t had = gltf_whole(json_object_get(accessor, "componentType"), GLTF_UNSIGNED_SHORT),
           type = had > needed ? had : needed;
    json_object_del(accessor, "min");
    json_object_del(accessor, "max");
    json_object_update_new(
        accessor, json_pack("{si sI ss}", "componentType", (int)type, "count", (json_int_t)count, "type", "SCALAR"));
    if (json_object_get(primitive, "mode"))
        json_object_set_new(primitive, "mode", json_integer(TRIANGLES));
    return accessor;
}

static void write_indices(const rewriting *job, json_t *primitive) {
    const size_t count = 3 * job->part->triangle_count;
    json_t *accessor = declare_indices(job, primitive, count, job->part->vertex_count);
    const size_t type = gltf_whole(json_object_get(accessor, "componentType"), GLTF_UNSIGNED_INT);
    uint8_t *bytes = memory_new(count, gltf_component_size(type));
    for (size_t i = 0; i < count; i++)
        put(bytes + i * gltf_component_size(type), gltf_component_size(type), job->part->indices[i]);
    gltf_rewriter_set_view(job->store, accessor, (byte_span){bytes, count * gltf_component_size(type)},
                           (view_layout){GLTF_ELEMENT_ARRAY_BUFFER, .stride = gltf_component_size(type)});
}

/* Where primitives share one list of vertices, the reader keeps, in order, only those that this one uses. */
static bool find_in_file(rewriting *job, const json_t *primitive, const mesh_edit *edit) {
    uint32_t *kept = forest_create(job->file_count);
    bool ok = true;
    if (edit->stored_count != job->file_count) {
        const json_t *index = json_object_get(primitive, "indices");
        size_t count = index ? SIZE_MAX : 0, next = 0;
        uint32_t *indices = index ? gltf_read_indices(&job->store->file, index, &count) : NULL;
        bool *used = NEW(bool, job->file_count);
        ok = indices || !index;
        count -= gltf_whole(json_object_get(primitive, "mode"), TRIANGLES) == TRIANGLES ? count % 3 : 0;
        for (size_t i = 0; indices && i < count; i++)
            used[indices[i]] = true;
        for (uint32_t i = 0; i < job->file_count; i++)
            if (used[i])
                kept[next++] = i;
        free(used);
        free(indices);
    }
    job->in_file = NEW(uint32_t, job->part->vertex_count);
    for (size_t i = 0; i < job->part->vertex_count; i++)
        job->in_file[i] = kept[edit->source[i]];
    free(kept);
    return ok;
}

static json_t *primitive_in(json_t *root, const model_mesh *part) {
    json_t *owner = json_array_get(json_object_get(root, "meshes"), part->file_mesh);
    return json_array_get(json_object_get(owner, "primitives"), part->file_primitive);
}

static void drop_draco(gltf_rewriter *store, json_t *primitive) {
    json_t *extensions = json_object_get(primitive, "extensions");
    gltf_rewriter_release_view(store, json_object_get(extensions, GLTF_DRACO));
    json_object_del(extensions, GLTF_DRACO);
    if (!json_object_size(extensions))
        json_object_del(primitive, "extensions");
}

/* Of the attribute in the Draco mesh; a new one is listed in `ids` if the primitive does not have it at all. */
static draco_replacement replace_in_draco(json_t *ids, const json_t *attributes, const char *name, const void *values,
                                          size_t components) {
    enum { FIRST_ADDED_ID = 1000 }; /* encoders count theirs from 0 */
    if (values && !json_object_get(attributes, name))
        json_object_set_new(ids, name, json_integer(FIRST_ADDED_ID));
    const json_t *id = json_object_get(ids, name);
    return (draco_replacement){gltf_whole(id, 0), components, id ? values : NULL};
}

/* The accessors of a Draco mesh have no data, but must say how much it holds. */
static void declare_draco_attributes(const rewriting *job, json_t *attributes, json_t *ids, const draco_edit *edit,
                                     size_t count) {
    const char *name;
    json_t *id;
    json_object_foreach(ids, name, id) {
        json_t *accessor = gltf_rewriter_claim_accessor(job->store, attributes, name);
        json_object_set_new(accessor, "count", json_integer((json_int_t)count));
        for (const draco_replacement *each = edit->replacements;
             each < edit->replacements + COUNT_OF(edit->replacements); each++) {
            if (!each->values || each->id != gltf_whole(id, 0))
                continue;
            declare_floats(accessor, each->components);
            json_object_del(accessor, "min");
            json_object_del(accessor, "max");
        }
    }
}

static bool write_draco(const rewriting *job, const json_t *stored, json_t *primitive, const mesh_edit *changes) {
    const model_mesh *part = job->part;
    json_t *packing = json_object_get(json_object_get(primitive, "extensions"), GLTF_DRACO);
    json_t *ids = json_object_get(packing, "attributes"), *attributes = json_object_get(primitive, "attributes");
    byte_span bytes;
    if (!gltf_view_bytes(&job->store->file, json_object_get(gltf_extension(stored, GLTF_DRACO), "bufferView"), &bytes))
        return false;
    const bool has_outside_data = part->morph_count || json_object_size(attributes) > json_object_size(ids);
    const draco_edit edit = {
        bytes.bytes,
        bytes.size,
        {part->vertex_count, part->triangle_count},
        job->in_file,
        part->indices,
        {replace_in_draco(ids, attributes, "NORMAL", changes->normals ? part->normals : NULL, 3),
         replace_in_draco(ids, attributes, "TANGENT", changes->tangents ? part->tangents : NULL, 4)},
        has_outside_data};
    draco_size decoded;
    bytes.bytes = draco_encode_edited(&edit, &bytes.size, &decoded);
    if (!bytes.bytes)
        return error_in(job->store->file.err, job->store->file.asset->path,
                        "Draco cannot compress %s again; repair the model before it is compressed", part->label);
    gltf_rewriter_release_view(job->store, packing);
    gltf_rewriter_set_view(job->store, packing, bytes, (view_layout){0});
    declare_draco_attributes(job, attributes, ids, &edit, decoded.points);
    declare_indices(job, primitive, 3 * decoded.triangles, decoded.points);
    return true;
}

bool gltf_primitive_rewrite(gltf_rewriter *store, const model_mesh *part, const mesh_edit *edit) {
    const json_t *stored = primitive_in(store->file.root, part);
    const json_t *stored_attributes = json_object_get(stored, "attributes");
    json_t *primitive = primitive_in(store->root, part), *attributes = json_object_get(primitive, "attributes");
    rewriting job = {store, part, SIZE_MAX, NULL};
    float *positions =
        gltf_enter_primitive(&store->file, stored)
            ? gltf_read_floats(&store->file, json_object_get(stored_attributes, "POSITION"), 3, &job.file_count)
            : NULL;
    const bool is_draco = store->file.draco != NULL;
    const bool renumbered =
        is_draco || part->vertex_count != edit->stored_count || edit->stored_count != job.file_count;
    bool ok = positions && (!renumbered || find_in_file(&job, stored, edit));
    free(positions);
    if (is_draco)
        ok = ok && write_draco(&job, stored, primitive, edit);
    else if (part->file_compressed)
        drop_draco(store, primitive);
    const json_t *in_draco = json_object_get(gltf_extension(primitive, GLTF_DRACO), "attributes");
    ok = ok && write_attributes(&job, stored_attributes, attributes, in_draco, edit->normals ? part->normals : NULL,
                                edit->tangents ? part->tangents : NULL);
    EACH (target, primitive, "targets")
        ok = ok && write_attributes(&job, json_array_get(json_object_get(stored, "targets"), target_index), target,
                                    NULL, edit->morph_normals ? part->morphs[target_index].normals : NULL, NULL);
    if (ok && !is_draco && part->triangle_count && (renumbered || edit->reversed))
        write_indices(&job, primitive);
    free(job.in_file);
    return ok;
}
