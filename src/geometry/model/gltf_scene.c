/* The nodes of a glTF 2.0 file: where they stand, their skins, and the meshes that they draw. */
#include <stdlib.h>
#include <string.h>

#include "geometry/model/gltf_parts.h"

typedef struct {
    affine global;
    bool is_child, is_placed, is_shown;
} node_place;

typedef struct {
    gltf_file *file;
    const size_t *firsts;
    const json_t *nodes;
    gltf_node_pose *poses;
    node_place *places;
    size_t *order, placed_count; /* parents before their children */
    model_skin *skins;           /* each is read when first needed */
} node_tree;

static dvec3 rotated(dvec3 axis, double w, dvec3 a) {
    return dvec3_add_scaled(a, dvec3_cross(axis, dvec3_add_scaled(dvec3_cross(axis, a), a, w)), 2);
}

/* Quantised and interpolated quaternions are not quite unit. */
static affine transform_of_pose(const gltf_node_pose *pose) {
    const double *q = pose->rotation, *scale = pose->scale, *offset = pose->translation;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]), unit = length > 0 ? 1 / length : 0;
    dvec3 axis = {q[0] * unit, q[1] * unit, q[2] * unit};
    double w = q[3] * unit;
    return (affine){{rotated(axis, w, (dvec3){scale[0], 0, 0}), rotated(axis, w, (dvec3){0, scale[1], 0}),
                     rotated(axis, w, (dvec3){0, 0, scale[2]})},
                    {offset[0], offset[1], offset[2]}};
}

static dvec3 matrix_column(const json_t *node, size_t column) {
    return (dvec3){gltf_element(node, "matrix", 4 * column, 0), gltf_element(node, "matrix", 4 * column + 1, 0),
                   gltf_element(node, "matrix", 4 * column + 2, 0)};
}

static affine local_transform(const json_t *node, const gltf_node_pose *pose) {
    if (!json_object_get(node, "matrix"))
        return transform_of_pose(pose);
    return (affine){{matrix_column(node, 0), matrix_column(node, 1), matrix_column(node, 2)}, matrix_column(node, 3)};
}

/* A node's own morph weights stand in for its mesh's. */
static bool read_rest_pose(const node_tree *tree, const json_t *node, gltf_node_pose *pose, size_t *weights_so_far) {
    for (size_t c = 0; c < 4; c++)
        pose->rotation[c] = gltf_element(node, "rotation", c, c == 3);
    for (size_t c = 0; c < 3; c++) {
        pose->translation[c] = gltf_element(node, "translation", c, 0);
        pose->scale[c] = gltf_element(node, "scale", c, 1);
    }
    model *asset = tree->file->asset;
    size_t drawn = gltf_whole(json_object_get(node, "mesh"), SIZE_MAX);
    const json_t *owner = json_array_get(gltf_list(tree->file, "meshes"), drawn);
    if (!owner || !asset->pose)
        return true;
    for (size_t i = tree->firsts[drawn]; i < tree->firsts[drawn + 1]; i++)
        if (asset->meshes[i].morph_count > pose->weight_count)
            pose->weight_count = asset->meshes[i].morph_count;
    *weights_so_far += pose->weight_count;
    if (!gltf_may_unpack(tree->file, *weights_so_far * sizeof(double)))
        return false;
    pose->weights = ARENA_NEW(&asset->pool, double, pose->weight_count);
    for (size_t i = 0; i < pose->weight_count; i++)
        pose->weights[i] = gltf_element(json_object_get(node, "weights") ? node : owner, "weights", i, 0);
    return true;
}

static bool place_node(node_tree *tree, size_t index, const node_place *parent) {
    const json_t *node = json_array_get(tree->nodes, index);
    node_place *place = &tree->places[index];
    if (place->is_placed)
        return gltf_fault(tree->file, "nodes[%zu] has two parents, or is its own ancestor", index);
    place->is_placed = true;
    place->global = affine_mul(parent->global, local_transform(node, &tree->poses[index]));
    place->is_shown =
        parent->is_shown && !json_is_false(json_object_get(gltf_extension(node, "KHR_node_visibility"), "visible"));
    tree->order[tree->placed_count++] = index;
    return true;
}

static bool place_listed(node_tree *tree, const json_t *indices, const node_place *parent) {
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *index = json_array_get(indices, i);
        if (!gltf_item(tree->file, "nodes", index) || !place_node(tree, gltf_whole(index, 0), parent))
            return false;
    }
    return true;
}

/* `order` is a queue in place of recursion, since files nest nodes without limit. */
static bool place_descendants(node_tree *tree, size_t first) {
    for (size_t next = first; next < tree->placed_count; next++) {
        size_t index = tree->order[next];
        if (!place_listed(tree, json_object_get(json_array_get(tree->nodes, index), "children"), &tree->places[index]))
            return false;
    }
    return true;
}

/* Some exporters leave the skeleton out of the scene. */
static bool place_nodes_outside_scene(node_tree *tree) {
    size_t count = json_array_size(tree->nodes), first = tree->placed_count;
    for (size_t i = 0; i < count; i++) {
        const json_t *children = json_object_get(json_array_get(tree->nodes, i), "children");
        for (size_t c = 0; c < json_array_size(children); c++) {
            size_t child = gltf_whole(json_array_get(children, c), SIZE_MAX);
            if (child < count)
                tree->places[child].is_child = true;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (!tree->places[i].is_child && !tree->places[i].is_placed)
            place_node(tree, i, &(node_place){.global = AFFINE_IDENTITY});
    return place_descendants(tree, first);
}

static const model_skin *read_skin(node_tree *tree, const json_t *index) {
    gltf_file *file = tree->file;
    const json_t *item = gltf_item(file, "skins", index), *listed = json_object_get(item, "joints");
    model_skin *skin = item ? &tree->skins[gltf_whole(index, 0)] : NULL;
    if (!skin || skin->joints)
        return skin;
    const char *label = model_label(file->asset, "skin", json_get_text(item, "name"), gltf_whole(index, 0));
    const json_t *accessor = json_object_get(item, "inverseBindMatrices");
    size_t count = json_array_size(listed), stored = SIZE_MAX;
    float(*inverses)[16] = accessor ? gltf_read_named(file, accessor, "inverseBindMatrices", label, 16, &stored) : NULL;
    bool ok =
        (inverses || !accessor) &&
        (stored >= count || gltf_fault(file, "%s has %zu inverseBindMatrices for %zu joints", label, stored, count));
    affine *joints = ARENA_NEW(&file->asset->pool, affine, count);
    for (size_t i = 0; ok && i < count; i++) {
        size_t node = gltf_whole(json_array_get(listed, i), SIZE_MAX);
        ok = (node < json_array_size(tree->nodes) && tree->places[node].is_placed) ||
             gltf_fault(file, "joint %zu of %s is no node, or is its own ancestor", i, label);
        const float *m = inverses ? inverses[i] : NULL;
        affine inverse =
            m ? (affine){{dvec3_load(m), dvec3_load(m + 4), dvec3_load(m + 8)}, dvec3_load(m + 12)} : AFFINE_IDENTITY;
        if (ok)
            joints[i] = affine_mul(tree->places[node].global, inverse);
    }
    free(inverses);
    *skin = (model_skin){joints, count};
    return ok ? skin : NULL;
}

/* A joint with no weight may hold anything: exporters pad with 255 or 65535. */
static bool check_joints(gltf_file *file, const model_mesh *part, const model_skin *skin) {
    const model_attribute *joints, *weights;
    for (size_t set = 0; model_find_influences(part, set, &joints, &weights); set++) {
        for (size_t i = 0; i < 4 * part->vertex_count; i++) {
            double joint = joints->values[i];
            if (weights->values[i] != 0 && !(joint >= 0 && joint < (double)skin->joint_count))
                return gltf_fault(file, "%s of %s names joint %g at vertex %zu, out of range for a skin of %zu",
                                  joints->name, part->label, joint, i / 4, skin->joint_count);
        }
    }
    return (!joints && !weights) || gltf_fault(file, "%s has %s without its %s", part->label,
                                               (joints ? joints : weights)->name, joints ? "WEIGHTS" : "JOINTS");
}

/* The attributes of EXT_mesh_gpu_instancing, in the model's pool; with none, `*count` is 1. */
static bool read_copies(gltf_file *file, const json_t *node, model_instance *instance, size_t *count) {
    json_t *attributes = json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes"), *index;
    arena *pool = &file->asset->pool;
    instance->own.items = ARENA_NEW(pool, model_attribute, json_object_size(attributes));
    *count = SIZE_MAX;
    const char *name;
    json_object_foreach(attributes, name, index) {
        size_t components = name[0] == '_' ? gltf_components(file, index) : !strcmp(name, "ROTATION") ? 4 : 3;
        if (!components || components > 4 || instance->own.count == MODEL_MOST_ATTRIBUTES)
            continue;
        float *values = gltf_read_named(file, index, name, instance->label, components, count);
        if (!values)
            return false;
        size_t kept = *count <= LIMIT_INSTANCES ? *count * components : 0;
        instance->own.items[instance->own.count++] =
            (model_attribute){arena_format(pool, "%s", name), components,
                              memcpy(ARENA_NEW(pool, float, kept), values, kept * sizeof(float))};
        free(values);
    }
    *count = instance->own.count ? *count : 1;
    return true;
}

static void load_own(const model_instance *instance, const char *name, double *out) {
    const model_attribute *found = model_find_attribute(instance->own, name);
    for (size_t c = 0; found && c < found->components; c++)
        out[c] = found->values[instance->copy * found->components + c];
}

static bool add_copies(gltf_file *file, model_instance instance, size_t count) {
    model *asset = file->asset;
    if (count + asset->instances.count > LIMIT_INSTANCES)
        return error_at(file->err, file->at, "the model '%s' is past the limit of %d instances; split it", asset->path,
                        LIMIT_INSTANCES);
    affine global = instance.transform;
    for (instance.copy = 0; instance.copy < count; instance.copy++) {
        gltf_node_pose own = {.rotation[3] = 1, .scale = {1, 1, 1}};
        load_own(&instance, "TRANSLATION", own.translation);
        load_own(&instance, "ROTATION", own.rotation);
        load_own(&instance, "SCALE", own.scale);
        instance.transform = affine_mul(global, transform_of_pose(&own));
        LIST_ADD(asset->instances, instance);
    }
    return true;
}

static bool has_joints(const gltf_file *file, const model_mesh *part) {
    const json_t *primitives =
        json_object_get(json_array_get(gltf_list(file, "meshes"), part->file_mesh), "primitives");
    const json_t *attributes = json_object_get(json_array_get(primitives, part->file_primitive), "attributes");
    return json_object_get(attributes, "JOINTS_0") || json_object_get(attributes, "WEIGHTS_0");
}

static bool draw_node(node_tree *tree, size_t index) {
    gltf_file *file = tree->file;
    model *asset = file->asset;
    const json_t *node = json_array_get(tree->nodes, index), *mesh_index = json_object_get(node, "mesh");
    const json_t *skin_index = json_object_get(node, "skin");
    if (!mesh_index || !tree->places[index].is_shown)
        return true;
    const gltf_node_pose *pose = &tree->poses[index];
    float *weights = pose->weight_count ? ARENA_NEW(&asset->pool, float, pose->weight_count) : NULL;
    for (size_t i = 0; i < pose->weight_count; i++)
        weights[i] = (float)pose->weights[i];
    model_instance instance = {model_label(asset, "node", json_get_text(node, "name"), index),
                               .morph_weights = weights};
    size_t drawn = gltf_whole(mesh_index, 0), copies;
    if (!gltf_item(file, "meshes", mesh_index) || !read_copies(file, node, &instance, &copies))
        return false;
    for (instance.mesh = tree->firsts[drawn]; instance.mesh < tree->firsts[drawn + 1]; instance.mesh++) {
        const model_mesh *part = &asset->meshes[instance.mesh];
        bool skinned = skin_index && has_joints(file, part);
        instance.transform = skinned ? AFFINE_IDENTITY : tree->places[index].global;
        instance.skin = skinned && asset->pose ? read_skin(tree, skin_index) : NULL;
        if (skinned && asset->pose && !(instance.skin && check_joints(file, part, instance.skin)))
            return false;
        if (!add_copies(file, instance, copies))
            return false;
    }
    return true;
}

static bool read_tree(node_tree *tree) {
    gltf_file *file = tree->file;
    size_t weight_count = 0;
    for (size_t i = 0; i < json_array_size(tree->nodes); i++)
        if (!read_rest_pose(tree, json_array_get(tree->nodes, i), &tree->poses[i], &weight_count))
            return false;
    const json_t *scene = json_array_get(gltf_list(file, "scenes"), gltf_whole(gltf_list(file, "scene"), 0));
    node_place root = {.global = AFFINE_IDENTITY, .is_shown = true};
    if (!gltf_animate(file, tree->poses) || !place_listed(tree, json_object_get(scene, "nodes"), &root) ||
        !place_descendants(tree, 0))
        return false;
    if (file->asset->pose && gltf_list(file, "skins") && !place_nodes_outside_scene(tree))
        return false;
    for (size_t i = 0; i < tree->placed_count; i++)
        if (!draw_node(tree, tree->order[i]))
            return false;
    return true;
}

bool gltf_read_scene(gltf_file *file, const size_t *firsts) {
    const json_t *nodes = gltf_list(file, "nodes");
    size_t count = json_array_size(nodes);
    node_tree tree = {file,
                      firsts,
                      nodes,
                      NEW(gltf_node_pose, count),
                      NEW(node_place, count),
                      NEW(size_t, count),
                      .skins = ARENA_NEW(&file->asset->pool, model_skin, json_array_size(gltf_list(file, "skins")))};
    bool ok = read_tree(&tree);
    free(tree.poses);
    free(tree.places);
    free(tree.order);
    return ok;
}
