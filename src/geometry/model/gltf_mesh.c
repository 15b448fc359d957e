/* The meshes of a glTF 2.0 file. */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "geometry/model/gltf_parts.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct {
    gltf_file *file;
    model_mesh *part;
    size_t floats;       /* read so far for each of its vertices */
    size_t bytes_before; /* in the meshes before it */
    bool ok;
} primitive_parser;

/* An attribute that is absent gives NULL too; only a fault clears `ok`. */
static void *read_attribute(primitive_parser *job, const json_t *attributes, const char *name, size_t components) {
    const json_t *index = json_object_get(attributes, name);
    if (!job->ok || !index)
        return NULL;
    model_mesh *part = job->part;
    job->floats += components;
    void *values = NULL;
    if (!part->positions ||
        gltf_may_unpack(job->file, job->bytes_before + job->floats * sizeof(float) * part->vertex_count))
        values = gltf_read_named(job->file, index, name, part->label, components, &part->vertex_count);
    job->ok = values != NULL;
    return values;
}

/* 0 for those that a mesh keeps elsewhere, and for those that no shader could take. */
static size_t components_of_further(const gltf_file *file, const char *name, const json_t *index) {
    size_t stored = gltf_components(file, index);
    if (string_starts_with(name, "TEXCOORD_"))
        return 2;
    if (string_starts_with(name, "JOINTS_") || string_starts_with(name, "WEIGHTS_"))
        return 4;
    if (string_starts_with(name, "COLOR_"))
        return stored == 3 ? 3 : 4;
    return name[0] == '_' && stored <= 4 ? stored : 0;
}

static void read_further_attributes(primitive_parser *job, json_t *attributes) {
    arena *pool = &job->file->asset->pool;
    model_attributes *list = &job->part->attributes;
    list->items = ARENA_NEW(pool, model_attribute, json_object_size(attributes));
    const char *name;
    json_t *index;
    json_object_foreach(attributes, name, index) {
        size_t components = components_of_further(job->file, name, index);
        if (components && list->count < MODEL_MOST_ATTRIBUTES)
            list->items[list->count++] = (model_attribute){arena_format(pool, "%s", name), components,
                                                           read_attribute(job, attributes, name, components)};
    }
}

static void read_morphs(primitive_parser *job, const json_t *owner, const json_t *targets) {
    model *asset = job->file->asset;
    model_mesh *part = job->part;
    const json_t *names = json_object_get(json_object_get(owner, "extras"), "targetNames");
    part->morph_count = json_array_size(targets);
    part->morphs = ARENA_NEW(&asset->pool, model_morph, part->morph_count);
    for (size_t i = 0; i < part->morph_count; i++) {
        model_morph *morph = &part->morphs[i];
        const json_t *target = json_array_get(targets, i);
        morph->label = model_label(asset, "morph target", json_string_value(json_array_get(names, i)), i);
        morph->positions = read_attribute(job, target, "POSITION", 3);
        morph->normals = read_attribute(job, target, "NORMAL", 3);
        morph->tangents = asset->pose ? read_attribute(job, target, "TANGENT", 3) : NULL;
    }
}

static void *read_uvs(primitive_parser *job, const json_t *attributes, const model_material *material) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", model_leading_texture(material)->uv_set);
    float(*uvs)[2] = read_attribute(job, attributes, name, 2);
    for (size_t i = 0; uvs && i < job->part->vertex_count; i++)
        uvs[i][1] = 1 - uvs[i][1];
    return uvs;
}

static void read_variants(primitive_parser *job, const json_t *primitive) {
    model *asset = job->file->asset;
    model_mesh *part = job->part;
    const json_t *mappings = json_object_get(gltf_extension(primitive, "KHR_materials_variants"), "mappings");
    const json_t *named = json_object_get(gltf_extension(job->file->root, "KHR_materials_variants"), "variants");
    part->variants = ARENA_NEW(&asset->pool, model_variant, json_array_size(mappings));
    for (size_t i = 0; job->ok && i < json_array_size(mappings); i++) {
        const json_t *mapping = json_array_get(mappings, i), *index = json_object_get(mapping, "material");
        /* three.js's exporter keeps the mappings and drops their materials. */
        size_t place = gltf_whole(index, SIZE_MAX);
        const model_material *material = place < asset->material_count - 1 ? &asset->materials[place] : part->material;
        if (material == part->material)
            continue;
        size_t first = gltf_whole(json_array_get(json_object_get(mapping, "variants"), 0), 0);
        model_variant *variant = &part->variants[part->variant_count++];
        *variant = (model_variant){
            model_label(asset, "variant", json_get_text(json_array_get(named, first), "name"), first), material, NULL};
        if (model_leading_texture(material)->uv_set != model_leading_texture(part->material)->uv_set)
            variant->own_uvs = read_uvs(job, json_object_get(primitive, "attributes"), material);
    }
}

static bool read_vertices(primitive_parser *job, const json_t *owner, const json_t *primitive) {
    model_mesh *part = job->part;
    json_t *attributes = json_object_get(primitive, "attributes");
    part->vertex_count = SIZE_MAX;
    part->positions = read_attribute(job, attributes, "POSITION", 3);
    part->normals = read_attribute(job, attributes, "NORMAL", 3);
    part->tangents = read_attribute(job, attributes, "TANGENT", 4);
    part->uvs = read_uvs(job, attributes, part->material);
    if (job->file->asset->pose)
        read_further_attributes(job, attributes);
    else
        read_variants(job, primitive);
    read_morphs(job, owner, json_object_get(primitive, "targets"));
    return job->ok;
}

static void assemble_triangles(model_mesh *part, const uint32_t *listed, size_t count, size_t mode) {
    part->triangle_count = mode == TRIANGLES ? count / 3 : count > 2 ? count - 2 : 0;
    part->indices = NEW(uint32_t, 3 * part->triangle_count);
    for (size_t t = 0; t < part->triangle_count; t++) {
        size_t list[3] = {3 * t, 3 * t + 1, 3 * t + 2}, strip[3] = {t, t + 1 + t % 2, t + 2 - t % 2};
        size_t fan[3] = {t + 1, t + 2, 0};
        const size_t *corners = mode == TRIANGLES ? list : mode == TRIANGLE_STRIP ? strip : fan;
        for (size_t c = 0; c < 3; c++)
            part->indices[3 * t + c] = listed ? listed[corners[c]] : (uint32_t)corners[c];
    }
}

/* Primitives may share one large list of vertices, each using a few. */
static void drop_vertices_of_others(model_mesh *part) {
    uint32_t *ids = NEW(uint32_t, part->vertex_count), used = 0;
    for (size_t i = 0; i < 3 * part->triangle_count; i++)
        ids[part->indices[i]] = 1;
    for (size_t i = 0; i < part->vertex_count; i++)
        ids[i] = ids[i] ? used++ : UINT32_MAX;
    if (used <= part->vertex_count / 2)
        model_mesh_renumber(part, ids, used);
    free(ids);
}

static bool read_triangles(gltf_file *file, const json_t *primitive, model_mesh *part) {
    const json_t *index = json_object_get(primitive, "indices");
    size_t mode = gltf_whole(json_object_get(primitive, "mode"), TRIANGLES);
    if (mode < TRIANGLES)
        return true;
    if (mode > TRIANGLE_FAN)
        return gltf_fault(file, "%s has an unknown mode", part->label);
    bool indexed = index || file->draco;
    size_t count = indexed ? SIZE_MAX : part->vertex_count;
    uint32_t *listed = indexed ? gltf_read_indices(file, index, &count) : NULL;
    bool ok = listed || !indexed;
    for (size_t i = 0; ok && listed && i < count; i++)
        if (listed[i] >= part->vertex_count)
            ok = gltf_fault(file, "%s uses vertex %u of %zu", part->label, listed[i], part->vertex_count);
    if (ok && listed && (mode == TRIANGLES || file->draco)) {
        part->indices = listed;
        part->triangle_count = count / 3;
        listed = NULL;
    } else if (ok) {
        assemble_triangles(part, listed, count, mode);
    }
    if (ok)
        drop_vertices_of_others(part);
    free(listed);
    return ok;
}

static bool read_primitive(gltf_file *file, size_t mesh_index, size_t index, size_t *bytes) {
    model *asset = file->asset;
    const json_t *owner = json_array_get(gltf_list(file, "meshes"), mesh_index);
    const json_t *primitives = json_object_get(owner, "primitives"), *primitive = json_array_get(primitives, index);
    const json_t *material = json_object_get(primitive, "material");
    if (material && !gltf_item(file, "materials", material))
        return false;
    const char *label = model_label(asset, "mesh", json_get_text(owner, "name"), mesh_index);
    model_mesh *part = &asset->meshes[asset->mesh_count++];
    part->label =
        json_array_size(primitives) > 1 ? arena_format(&asset->pool, "%s, primitive %zu", label, index) : label;
    part->material = &asset->materials[gltf_whole(material, asset->material_count - 1)];
    part->file_mesh = mesh_index;
    part->file_primitive = index;
    part->file_compressed = gltf_extension(primitive, GLTF_DRACO);
    primitive_parser job = {file, part, .bytes_before = *bytes, .ok = true};
    if (!gltf_enter_primitive(file, primitive) || !read_vertices(&job, owner, primitive) ||
        !read_triangles(file, primitive, part))
        return false;
    *bytes += job.floats * sizeof(float) * part->vertex_count + 3 * sizeof(uint32_t) * part->triangle_count;
    return gltf_may_unpack(file, *bytes);
}

bool gltf_read_meshes(gltf_file *file, size_t *firsts) {
    model *asset = file->asset;
    const json_t *list = gltf_list(file, "meshes");
    size_t room = 0, vertices = 0, bytes = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        room += json_array_size(json_object_get(json_array_get(list, i), "primitives"));
    asset->meshes = ARENA_NEW(&asset->pool, model_mesh, room);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i), *primitives = json_object_get(item, "primitives");
        if (!json_array_size(primitives))
            return gltf_fault(file, "%s has no list of primitives",
                              model_label(asset, "mesh", json_get_text(item, "name"), i));
        for (size_t p = 0; p < json_array_size(primitives); p++) {
            if (!json_object_get(json_object_get(json_array_get(primitives, p), "attributes"), "POSITION"))
                continue;
            if (!read_primitive(file, i, p, &bytes))
                return false;
            vertices += asset->meshes[asset->mesh_count - 1].vertex_count;
            if (vertices > LIMIT_VERTICES)
                return error_at(file->err, file->at, "the model '%s' is past the limit of %d vertices; split it",
                                asset->path, LIMIT_VERTICES);
        }
        firsts[i + 1] = asset->mesh_count;
    }
    return gltf_enter_primitive(file, NULL);
}
