/* The images, materials, meshes and nodes of a glTF 2.0 file. */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "model/gltf_file.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static const json_t *list_of(const gltf_file *file, const char *name) { return json_object_get(file->root, name); }

static const json_t *extension_of(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

static double number_or(const json_t *value, double fallback) {
    return json_is_number(value) ? json_number_value(value) : fallback;
}

static double element_or(const json_t *object, const char *key, size_t index, double fallback) {
    return number_or(json_array_get(json_object_get(object, key), index), fallback);
}

static bool read_image(gltf_file *file, const json_t *item, size_t index, model_image *source) {
    arena *pool = &file->asset->pool;
    const char *uri = json_get_text(item, "uri"), *name = json_get_text(item, "name");
    if (uri[0] && !string_starts_with(uri, "data:")) {
        *source = model_image_in_file(file->asset, gltf_uri_path(file, uri));
        return true;
    }
    byte_span bytes;
    if (!(uri[0] ? gltf_data_uri_bytes(file, uri, &bytes)
                 : gltf_view_bytes(file, json_object_get(item, "bufferView"), &bytes)))
        return false;
    source->name = name[0] ? arena_format(pool, "%.200s", name) : arena_format(pool, "images[%zu]", index);
    source->bytes = arena_copy(pool, (const char *)bytes.bytes, bytes.size);
    source->size = bytes.size;
    return true;
}

/* KHR_texture_transform is offset + rotation scale uv, with v running down. This is the same with v running up. */
static uv_transform read_transform(const json_t *transform) {
    double angle = number_or(json_object_get(transform, "rotation"), 0), c = cos(angle), s = sin(angle);
    double u_scale = element_or(transform, "scale", 0, 1), v_scale = element_or(transform, "scale", 1, 1);
    return (uv_transform){
        {c * u_scale, s * u_scale},
        {-s * v_scale, c * v_scale},
        {element_or(transform, "offset", 0, 0) + s * v_scale, 1 - element_or(transform, "offset", 1, 0) - c * v_scale}};
}

static image_wrap read_wrap(const json_t *sampler, const char *key) {
    size_t mode = gltf_whole(json_object_get(sampler, key), 0);
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static bool read_texture(gltf_file *file, const json_t *use, model_texture *out) {
    static const model_image no_source = {"(none)", .fault = "has no PNG or JPEG source; add one to the texture",
                                          .unlisted = true};
    if (!use)
        return true;
    const json_t *texture = gltf_item(file, "textures", json_object_get(use, "index"));
    if (!texture)
        return false;
    const json_t *transform = extension_of(use, "KHR_texture_transform"), *index = json_object_get(texture, "source");
    const json_t *sampler =
        json_array_get(list_of(file, "samplers"), gltf_whole(json_object_get(texture, "sampler"), SIZE_MAX));
    size_t uv_set = gltf_whole(json_object_get(transform, "texCoord"), gltf_whole(json_object_get(use, "texCoord"), 0));
    *out = (model_texture){&no_source,
                           (unsigned)uv_set,
                           read_transform(transform),
                           {read_wrap(sampler, "wrapS"), read_wrap(sampler, "wrapT")}};
    if (!index)
        return true;
    const json_t *item = gltf_item(file, "images", index);
    if (!item)
        return false;
    model_image *source = &file->asset->images[gltf_whole(index, 0)];
    out->source = source;
    return source->name || read_image(file, item, gltf_whole(index, 0), source);
}

static bool read_material(gltf_file *file, const json_t *item, size_t index, model_material *material) {
    *material = model_plain_material(model_label(file->asset, "material", json_get_text(item, "name"), index));
    const json_t *glossy = extension_of(item, "KHR_materials_pbrSpecularGlossiness");
    const json_t *surface = glossy ? glossy : json_object_get(item, "pbrMetallicRoughness");
    const json_t *normal = json_object_get(item, "normalTexture");
    for (size_t c = 0; c < 3; c++)
        material->color[c] = (float)element_or(surface, glossy ? "diffuseFactor" : "baseColorFactor", c, 1);
    material->normal_strength = (float)number_or(json_object_get(normal, "scale"), 1);
    return read_texture(file, json_object_get(surface, glossy ? "diffuseTexture" : "baseColorTexture"),
                        &material->diffuse) &&
           read_texture(file, json_object_get(glossy, "specularGlossinessTexture"), &material->specular) &&
           read_texture(file, normal, &material->normal);
}

/* The last material is the default one. */
static bool read_materials(gltf_file *file) {
    model *asset = file->asset;
    const json_t *list = list_of(file, "materials");
    size_t count = json_array_size(list);
    asset->image_count = json_array_size(list_of(file, "images"));
    asset->images = ARENA_NEW(&asset->pool, model_image, asset->image_count);
    asset->material_count = count + 1;
    asset->materials = ARENA_NEW(&asset->pool, model_material, count + 1);
    asset->materials[count] = model_plain_material("the default material");
    for (size_t i = 0; i < count; i++)
        if (!read_material(file, json_array_get(list, i), i, &asset->materials[i]))
            return false;
    return true;
}

/* An attribute that is absent gives NULL too; only a fault clears `*ok`. */
static void *read_attribute(gltf_file *file, const json_t *attributes, const char *name, size_t components,
                            model_mesh *part, bool *ok) {
    const json_t *index = json_object_get(attributes, name);
    if (!*ok || !index)
        return NULL;
    void *values = gltf_read_floats(file, index, components, &part->vertex_count);
    *ok = values != NULL;
    return values;
}

static bool read_vertices(gltf_file *file, const json_t *owner, const json_t *primitive, model_mesh *part) {
    const json_t *attributes = json_object_get(primitive, "attributes"),
                 *targets = json_object_get(primitive, "targets");
    const json_t *target_names = json_object_get(json_object_get(owner, "extras"), "targetNames");
    char uv_name[32];
    snprintf(uv_name, sizeof uv_name, "TEXCOORD_%u", model_leading_texture(part->material)->uv_set);
    bool ok = true;
    part->vertex_count = SIZE_MAX;
    part->positions = read_attribute(file, attributes, "POSITION", 3, part, &ok);
    part->normals = read_attribute(file, attributes, "NORMAL", 3, part, &ok);
    part->tangents = read_attribute(file, attributes, "TANGENT", 4, part, &ok);
    part->uvs = read_attribute(file, attributes, uv_name, 2, part, &ok);
    for (size_t i = 0; part->uvs && i < part->vertex_count; i++)
        part->uvs[i][1] = 1 - part->uvs[i][1];
    part->morph_count = json_array_size(targets);
    part->morphs = ARENA_NEW(&file->asset->pool, model_morph, part->morph_count);
    for (size_t i = 0; i < part->morph_count; i++) {
        model_morph *morph = &part->morphs[i];
        morph->label = model_label(file->asset, "morph target", json_string_value(json_array_get(target_names, i)), i);
        morph->positions = read_attribute(file, json_array_get(targets, i), "POSITION", 3, part, &ok);
        morph->normals = read_attribute(file, json_array_get(targets, i), "NORMAL", 3, part, &ok);
    }
    return ok;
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
    size_t count = index ? SIZE_MAX : part->vertex_count;
    uint32_t *listed = index ? gltf_read_indices(file, index, &count) : NULL;
    bool ok = listed || !index;
    for (size_t i = 0; ok && listed && i < count; i++)
        if (listed[i] >= part->vertex_count)
            ok = gltf_fault(file, "%s uses vertex %u of %zu", part->label, listed[i], part->vertex_count);
    if (ok) {
        assemble_triangles(part, listed, count, mode);
        drop_vertices_of_others(part);
    }
    free(listed);
    return ok;
}

static bool read_primitive(gltf_file *file, const json_t *owner, const json_t *primitive, const char *label) {
    model *asset = file->asset;
    const json_t *material = json_object_get(primitive, "material");
    if (material && !gltf_item(file, "materials", material))
        return false;
    model_mesh *part = &asset->meshes[asset->mesh_count++];
    part->label = label;
    part->material = &asset->materials[gltf_whole(material, asset->material_count - 1)];
    return read_vertices(file, owner, primitive, part) && read_triangles(file, primitive, part);
}

/* Each primitive becomes a mesh of the model: those of the file's mesh i start at firsts[i]. */
static bool read_meshes(gltf_file *file, size_t *firsts) {
    model *asset = file->asset;
    const json_t *list = list_of(file, "meshes");
    size_t room = 0, vertices = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        room += json_array_size(json_object_get(json_array_get(list, i), "primitives"));
    asset->meshes = ARENA_NEW(&asset->pool, model_mesh, room);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i), *primitives = json_object_get(item, "primitives");
        const char *label = model_label(asset, "mesh", json_get_text(item, "name"), i);
        size_t count = json_array_size(primitives);
        if (!count)
            return gltf_fault(file, "%s has no list of primitives", label);
        for (size_t p = 0; p < count; p++) {
            const json_t *primitive = json_array_get(primitives, p);
            if (!json_object_get(json_object_get(primitive, "attributes"), "POSITION"))
                continue;
            if (!read_primitive(file, item, primitive,
                                count > 1 ? arena_format(&asset->pool, "%s, primitive %zu", label, p) : label))
                return false;
            vertices += asset->meshes[asset->mesh_count - 1].vertex_count;
            if (vertices > LIMIT_VERTICES)
                return error_at(file->err, file->at, "the model '%s' is past the limit of %d vertices; split it",
                                asset->path, LIMIT_VERTICES);
        }
        firsts[i + 1] = asset->mesh_count;
    }
    return true;
}

static dvec3 vector_or(const json_t *node, const char *key, size_t first, double fallback) {
    return (dvec3){element_or(node, key, first, fallback), element_or(node, key, first + 1, fallback),
                   element_or(node, key, first + 2, fallback)};
}

static dvec3 rotated(dvec3 axis, double w, dvec3 a) {
    return dvec3_add_scaled(a, dvec3_cross(axis, dvec3_add_scaled(dvec3_cross(axis, a), a, w)), 2);
}

static affine local_transform(const json_t *node) {
    if (json_object_get(node, "matrix"))
        return (affine){
            {vector_or(node, "matrix", 0, 0), vector_or(node, "matrix", 4, 0), vector_or(node, "matrix", 8, 0)},
            vector_or(node, "matrix", 12, 0)};
    dvec3 scale = vector_or(node, "scale", 0, 1), axis = vector_or(node, "rotation", 0, 0);
    double w = element_or(node, "rotation", 3, 1);
    return (affine){{rotated(axis, w, (dvec3){scale.x, 0, 0}), rotated(axis, w, (dvec3){0, scale.y, 0}),
                     rotated(axis, w, (dvec3){0, 0, scale.z})},
                    vector_or(node, "translation", 0, 0)};
}

/* A queue in place of recursion, since files nest nodes without limit. */
typedef struct {
    const json_t *indices;
    affine parent;
} pending_nodes;

typedef struct {
    LIST(pending_nodes) queue;
    bool *visited;
    const size_t *firsts;
} node_walk;

static bool visit_node(gltf_file *file, const json_t *index, affine parent, node_walk *walk) {
    const json_t *node = gltf_item(file, "nodes", index), *mesh_index = json_object_get(node, "mesh");
    if (!node || (mesh_index && !gltf_item(file, "meshes", mesh_index)))
        return false;
    size_t position = gltf_whole(index, 0), drawn = gltf_whole(mesh_index, 0);
    if (walk->visited[position])
        return gltf_fault(file, "nodes[%zu] has two parents, or is its own ancestor", position);
    walk->visited[position] = true;
    affine transform = affine_mul(parent, local_transform(node));
    const char *label = model_label(file->asset, "node", json_get_text(node, "name"), position);
    for (size_t i = walk->firsts[drawn]; mesh_index && i < walk->firsts[drawn + 1]; i++)
        LIST_ADD(file->asset->instances, (model_instance){label, i, transform});
    LIST_ADD(walk->queue, (pending_nodes){json_object_get(node, "children"), transform});
    return true;
}

static bool read_scene(gltf_file *file, const size_t *firsts) {
    const json_t *scene = json_array_get(list_of(file, "scenes"), gltf_whole(list_of(file, "scene"), 0));
    node_walk walk = {.visited = NEW(bool, json_array_size(list_of(file, "nodes"))), .firsts = firsts};
    LIST_ADD(walk.queue, (pending_nodes){json_object_get(scene, "nodes"), AFFINE_IDENTITY});
    bool ok = true;
    for (size_t next = 0; ok && next < walk.queue.count; next++) {
        pending_nodes siblings = walk.queue.items[next];
        for (size_t i = 0; ok && i < json_array_size(siblings.indices); i++)
            ok = visit_node(file, json_array_get(siblings.indices, i), siblings.parent, &walk);
    }
    free(walk.queue.items);
    free(walk.visited);
    return ok;
}

model_outcome model_read_gltf(model *asset, location at, error *err) {
    gltf_file file = {.asset = asset, .at = at, .err = err};
    model_outcome outcome = gltf_open(&file);
    size_t *firsts = NEW(size_t, json_array_size(list_of(&file, "meshes")) + 1);
    if (outcome == MODEL_READ && !(read_materials(&file) && read_meshes(&file, firsts) && read_scene(&file, firsts)))
        outcome = MODEL_FAILED;
    free(firsts);
    gltf_close(&file);
    return outcome;
}
