#include "geometry/model/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "geometry/model/model_reader.h"

static const struct {
    const char *extension;
    model_format format;
} extensions[] = {{"gltf", MODEL_GLTF},   {"glb", MODEL_GLTF}, {"obj", MODEL_OBJ}, {"fbx", MODEL_FBX},
                  {"dae", MODEL_COLLADA}, {"ply", MODEL_PLY},  {"stl", MODEL_STL}};

static model_format format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (!strcasecmp(path_extension(path), extensions[i].extension))
            return extensions[i].format;
    return MODEL_FORMAT_COUNT;
}

bool model_accepts(const char *path) { return format_of(path) != MODEL_FORMAT_COUNT; }

const char *model_fault_at_start(const char *path) {
    char start[32] = "";
    file_read_start(path, start, sizeof start - 1);
    if (string_starts_with(start, "\xff\xfe") || string_starts_with(start, "\xfe\xff"))
        return "is UTF-16 text; save it as UTF-8";
    if (string_starts_with(start, "version https://git-lfs"))
        return "is a Git LFS pointer; fetch the file itself with `git lfs pull`";
    bool is_page = strcasestr(start, "<!doctype html") || string_starts_with(start, "<html");
    return is_page ? "is a web page; download the file itself" : NULL;
}

static bool read_format(model *asset, location at, error *err) {
    if (asset->format == MODEL_OBJ)
        return model_read_obj(asset, at, err);
    if (asset->format == MODEL_PLY)
        return model_read_ply(asset, at, err);
    model_outcome outcome = asset->format == MODEL_GLTF ? model_read_gltf(asset, at, err) : MODEL_NOT_MINE;
    return outcome == MODEL_NOT_MINE ? model_read_assimp(asset, at, err) : outcome == MODEL_READ;
}

static bool read_into(model *asset, location at, error *err) {
    const char *path = asset->path;
    if (!model_is_regular_file(path))
        return error_at(err, at, "cannot read the model '%s': %s; check the path", path,
                        file_exists(path) ? "it is not a regular file" : "there is no such file");
    if (asset->format == MODEL_FORMAT_COUNT)
        return error_at(err, at, "'%s' is not a .gltf, .glb, .obj, .fbx, .dae, .ply or .stl model; convert it", path);
    const char *fault = model_fault_at_start(path);
    if (fault)
        return error_at(err, at, "the model '%s' %s", path, fault);
    if (asset->pose && asset->pose->animation && asset->format != MODEL_GLTF)
        return error_at(err, at, "only glTF's animations are played, so not those of '%s'; export it as glTF", path);
    if (!read_format(asset, at, err))
        return false;
    if (!asset->instances.count)
        for (size_t i = 0; i < asset->mesh_count; i++)
            LIST_ADD(asset->instances, (model_instance){.mesh = i, .transform = AFFINE_IDENTITY});
    return true;
}

static model *read_model(const char *path, const model_pose *pose, bool needs_mesh, location named_at, error *err) {
    model *asset = NEW(model, 1);
    asset->pose = pose;
    asset->path = arena_copy(&asset->pool, path, strlen(path));
    asset->format = format_of(path);
    location at = named_at.file ? named_at : (location){.file = path};
    if (read_into(asset, at, err) &&
        (asset->mesh_count || !needs_mesh ||
         error_at(err, at, "the model '%s' has no meshes; export it again with its geometry", path)))
        return asset;
    model_destroy(asset);
    return NULL;
}

model *model_read(const char *path, location named_at, error *err) {
    return read_model(path, NULL, true, named_at, err);
}

model *model_read_any(const char *path, location named_at, error *err) {
    return read_model(path, NULL, false, named_at, err);
}

model *model_read_posed(const char *path, const model_pose *pose, location named_at, error *err) {
    return read_model(path, pose, true, named_at, err);
}

void model_destroy(model *asset) {
    if (!asset)
        return;
    for (size_t i = 0; i < asset->mesh_count; i++) {
        model_mesh *part = &asset->meshes[i];
        for (size_t m = 0; m < part->morph_count; m++) {
            free(part->morphs[m].positions);
            free(part->morphs[m].normals);
            free(part->morphs[m].tangents);
        }
        for (size_t a = 0; a < part->attributes.count; a++)
            free(part->attributes.items[a].values);
        for (size_t v = 0; v < part->variant_count; v++)
            free(part->variants[v].own_uvs);
        free(part->positions);
        free(part->normals);
        free(part->tangents);
        free(part->uvs);
        free(part->indices);
        free(part->smoothing_groups);
    }
    free(asset->instances.items);
    arena_free(&asset->pool);
    free(asset);
}

const model_attribute *model_find_attribute(model_attributes among, const char *name) {
    for (size_t i = 0; i < among.count; i++)
        if (!strcmp(among.items[i].name, name))
            return &among.items[i];
    return NULL;
}

bool model_find_influences(const model_mesh *part, size_t set, const model_attribute **joints,
                           const model_attribute **weights) {
    char name[32];
    snprintf(name, sizeof name, "JOINTS_%zu", set);
    *joints = model_find_attribute(part->attributes, name);
    snprintf(name, sizeof name, "WEIGHTS_%zu", set);
    *weights = model_find_attribute(part->attributes, name);
    return *joints && *weights;
}

image *model_read_image(const model *asset, const model_image *source, location named_at, error *err) {
    location at = named_at.file ? named_at : (location){.file = asset->path};
    if (source->fault) {
        error_write_at(err, at, "the image '%s' %s", source->name, source->fault);
        return NULL;
    }
    if (source->path)
        return image_read(source->path, at, err);
    char *name = string_format("%s#%s", asset->path, source->name);
    image *picture = image_decode(source->bytes, source->size, name, err);
    free(name);
    return picture;
}

const char *model_image_unsupported_kind(const model_image *source) {
    if (!source->path)
        return source->fault ? NULL : image_unsupported_kind(source->bytes, source->size);
    char start[IMAGE_SIGNATURE_BYTES];
    return image_unsupported_kind(start, file_read_start(source->path, start, sizeof start));
}

bool model_textures_coincide(const model_texture *a, const model_texture *b) {
    const float corners[3][2] = {{0, 0}, {1, 0}, {0, 1}};
    bool same = a->uv_set == b->uv_set;
    for (size_t i = 0; same && i < COUNT_OF(corners); i++) {
        dvec2 on_a = uv_transform_apply(a->transform, corners[i]), on_b = uv_transform_apply(b->transform, corners[i]);
        same = on_a.x == on_b.x && on_a.y == on_b.y;
    }
    return same;
}

const char *model_label(model *asset, const char *kind, const char *name, size_t index) {
    return name && name[0] ? arena_format(&asset->pool, "%s '%.200s'", kind, name)
                           : arena_format(&asset->pool, "%s %zu", kind, index);
}

model_material model_plain_material(const char *label) {
    model_texture none = {.transform = UV_TRANSFORM_IDENTITY};
    return (model_material){label, {1, 1, 1}, none, none, none, none, .normal_strength = 1};
}
