/* Models through assimp, with none of its repairs: polygons are cut into triangles, and that is all. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "geometry/model/assimp_files.h"
#include "geometry/model/model_reader.h"

enum { TEXTURES_PER_MATERIAL = 3 };

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *written, size_t *index) {
    for (*index = 0; *index < scene->mNumTextures; ++*index) {
        const struct aiTexture *texture = scene->mTextures[*index];
        if (written[0] == '*' ? strtoul(written + 1, NULL, 10) == *index : !strcmp(texture->mFilename.data, written))
            return texture->mHeight ? NULL : texture;
    }
    return NULL;
}

static const model_image *add_image(model *asset, const struct aiScene *scene, const char *written) {
    size_t index;
    const struct aiTexture *embedded = find_embedded(scene, written, &index);
    const char *name = embedded && written[0] == '*' ? arena_format(&asset->pool, "images[%zu]", index) : written;
    for (size_t i = 0; i < asset->image_count; i++)
        if (!strcmp(asset->images[i].name, name))
            return &asset->images[i];
    model_image *source = &asset->images[asset->image_count++];
    *source = embedded
                  ? (model_image){.name = arena_copy(&asset->pool, name, strlen(name)),
                                  .bytes = arena_copy(&asset->pool, (const char *)embedded->pcData, embedded->mWidth),
                                  .size = embedded->mWidth}
                  : model_image_in_file(asset, written);
    return source;
}

/* assimp rotates about the image's centre, then scales and moves. It promises radians, but passes on the degrees of
 * FBX and Collada. */
static uv_transform read_transform(const struct aiMaterial *from, enum aiTextureType type) {
    float values[5];
    unsigned count = COUNT_OF(values);
    if (aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), values, &count) || count < COUNT_OF(values))
        return UV_TRANSFORM_IDENTITY;
    dvec2 offset = {values[0], values[1]}, scale = {values[2], values[3]};
    double c = cos(values[4] / DEGREES_PER_RADIAN), s = -sin(values[4] / DEGREES_PER_RADIAN);
    return (uv_transform){{scale.x * c, scale.y * s},
                          {-scale.x * s, scale.y * c},
                          {offset.x + scale.x * (1 - c + s) / 2, offset.y + scale.y * (1 - c - s) / 2}};
}

static bool read_texture(model *asset, const struct aiScene *scene, const struct aiMaterial *from,
                         enum aiTextureType type, model_texture *out) {
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(from, type, 0, &path, NULL, &out->uv_set, NULL, NULL, modes, NULL) || !path.length)
        return false;
    bool escaped = asset->format == MODEL_COLLADA && !model_find_file(asset, path.data);
    out->source = add_image(asset, scene, escaped ? model_uri_path(asset, path.data) : path.data);
    out->transform = read_transform(from, type);
    for (int i = 0; i < 2; i++)
        out->wrap[i] = modes[i] == aiTextureMapMode_Wrap     ? WRAP_REPEAT
                       : modes[i] == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                             : WRAP_CLAMP;
    return true;
}

static bool has_property(const struct aiMaterial *from, const char *key) {
    for (unsigned i = 0; i < from->mNumProperties; i++)
        if (!strcmp(from->mProperties[i]->mKey.data, key))
            return true;
    return false;
}

/* assimp files Collada's <bump>, 3ds Max's bump_map and Maya's normalCamera under normal maps, though each takes
 * heights as well. An FBX material's raw properties tell which slot it was. */
static bool is_bump_slot(const model *asset, const struct aiMaterial *from, enum aiTextureType type) {
    if (asset->format != MODEL_FBX || type == aiTextureType_HEIGHT)
        return asset->format != MODEL_GLTF;
    return !has_property(from, "$raw.NormalMap|file") && !has_property(from, "$raw.Maya|TEX_normal_map|file") &&
           !has_property(from, "$raw.Maya|NormalTexture|file") && !has_property(from, "$raw.3dsMax|main|norm_map|file");
}

static model_material read_material(model *asset, const struct aiScene *scene, unsigned index) {
    const struct aiMaterial *from = scene->mMaterials[index];
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    model_material material = model_plain_material(model_label(asset, "material", name.data, index));
    read_texture(asset, scene, from, aiTextureType_SPECULAR, &material.specular);
    /* Outside glTF a colour texture replaces the colour, which exporters leave at any value. */
    struct aiColor4D color;
    if ((!read_texture(asset, scene, from, aiTextureType_DIFFUSE, &material.diffuse) || asset->format == MODEL_GLTF) &&
        !aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &color))
        dvec3_store(material.color, (dvec3){color.r, color.g, color.b});
    static const enum aiTextureType slots[] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA,
                                               aiTextureType_HEIGHT};
    for (size_t i = 0; i < COUNT_OF(slots) && !material.normal.source; i++)
        material.normal_may_be_height =
            read_texture(asset, scene, from, slots[i], &material.normal) && is_bump_slot(asset, from, slots[i]);
    int two_sided = 0;
    aiGetMaterialIntegerArray(from, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    material.double_sided = two_sided;
    material.cut_out = aiGetMaterialTextureCount(from, aiTextureType_OPACITY);
    return material;
}

static dvec3 vector_of(struct aiVector3D a) { return (dvec3){a.x, a.y, a.z}; }

static void *copy_vectors(const struct aiVector3D *from, size_t count, size_t components) {
    float *values = from ? memory_new(count, components * sizeof(float)) : NULL;
    for (size_t i = 0; from && i < count; i++)
        memcpy(values + i * components, &from[i], (components < 3 ? components : 3) * sizeof(float));
    return values;
}

/* assimp's morph targets hold whole values. */
static void *differences(const struct aiVector3D *target, const struct aiVector3D *base, size_t count) {
    float(*values)[3] = target && base ? memory_new(count, sizeof *values) : NULL;
    for (size_t i = 0; values && i < count; i++)
        dvec3_store(values[i], dvec3_sub(vector_of(target[i]), vector_of(base[i])));
    return values;
}

static void read_morphs(model *asset, const struct aiMesh *from, model_mesh *part) {
    part->morphs = ARENA_NEW(&asset->pool, model_morph, from->mNumAnimMeshes);
    for (unsigned i = 0; i < from->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *target = from->mAnimMeshes[i];
        if (target->mNumVertices == from->mNumVertices)
            part->morphs[part->morph_count++] =
                (model_morph){model_label(asset, "morph target", target->mName.data, i),
                              differences(target->mVertices, from->mVertices, from->mNumVertices),
                              differences(target->mNormals, from->mNormals, from->mNumVertices), NULL};
    }
}

static void read_vertices(const struct aiMesh *from, model_mesh *part) {
    size_t count = part->vertex_count = from->mVertices ? from->mNumVertices : 0;
    unsigned uv_set = model_leading_texture(part->material)->uv_set;
    part->positions = copy_vectors(from->mVertices, count, 3);
    part->normals = copy_vectors(from->mNormals, count, 3);
    part->uvs = copy_vectors(from->mTextureCoords[uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0], count, 2);
    part->tangents = copy_vectors(from->mNormals && from->mBitangents ? from->mTangents : NULL, count, 4);
    for (size_t i = 0; part->tangents && i < count; i++) {
        dvec3 across = dvec3_cross(vector_of(from->mNormals[i]), vector_of(from->mTangents[i]));
        part->tangents[i][3] = dvec3_dot(across, vector_of(from->mBitangents[i])) < 0 ? -1 : 1;
    }
}

static void read_attributes(model *asset, const struct aiMesh *from, model_mesh *part) {
    model_attributes *list = &part->attributes;
    list->items =
        ARENA_NEW(&asset->pool, model_attribute, AI_MAX_NUMBER_OF_TEXTURECOORDS + AI_MAX_NUMBER_OF_COLOR_SETS);
    for (int set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; set++)
        if (from->mTextureCoords[set])
            list->items[list->count++] =
                (model_attribute){arena_format(&asset->pool, "TEXCOORD_%d", set), 2,
                                  copy_vectors(from->mTextureCoords[set], part->vertex_count, 2)};
    for (int set = 0; set < AI_MAX_NUMBER_OF_COLOR_SETS; set++) {
        if (!from->mColors[set])
            continue;
        float *colors = NEW(float, 4 * part->vertex_count);
        memcpy(colors, from->mColors[set], 4 * part->vertex_count * sizeof(float));
        list->items[list->count++] = (model_attribute){arena_format(&asset->pool, "COLOR_%d", set), 4, colors};
    }
}

static bool read_triangles(const struct aiMesh *from, model_mesh *part) {
    part->indices = NEW(uint32_t, 3 * (size_t)from->mNumFaces);
    for (unsigned i = 0; i < from->mNumFaces; i++) {
        const struct aiFace *face = &from->mFaces[i];
        if (face->mNumIndices != 3)
            continue;
        for (size_t c = 0; c < 3; c++) {
            if (face->mIndices[c] >= part->vertex_count)
                return false;
            part->indices[3 * part->triangle_count + c] = face->mIndices[c];
        }
        part->triangle_count++;
    }
    return true;
}

static affine local_transform(const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (affine){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}}, {m->a4, m->b4, m->c4}};
}

static int32_t setting_of(const struct aiScene *scene, const char *key, int32_t fallback) {
    const struct aiMetadata *settings = scene->mMetaData;
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++)
        if (!strcmp(settings->mKeys[i].data, key) && settings->mValues[i].mType == AI_INT32)
            return *(const int32_t *)settings->mValues[i].mData;
    return fallback;
}

static dvec3 fbx_axis(const struct aiScene *scene, const char *key, const char *sign_key, int32_t usual) {
    int32_t axis = setting_of(scene, key, usual);
    return dvec3_scale((dvec3){axis == 0, axis == 1, axis == 2}, setting_of(scene, sign_key, 1) < 0 ? -1 : 1);
}

/* From the file's own axes to Y up and Z to the front. It stands in for the root's transform, which only some versions
 * of assimp set so. */
static affine fbx_axes_transform(const struct aiScene *scene) {
    dmat3 rows = {fbx_axis(scene, "CoordAxis", "CoordAxisSign", 0), fbx_axis(scene, "UpAxis", "UpAxisSign", 1),
                  fbx_axis(scene, "FrontAxis", "FrontAxisSign", 2)};
    return dmat3_determinant(rows) != 0 ? (affine){.linear = dmat3_transpose(rows)} : AFFINE_IDENTITY;
}

static void add_instances(model *asset, const struct aiNode *node, affine transform) {
    bool has_nodes = asset->format == MODEL_GLTF || asset->format == MODEL_FBX || asset->format == MODEL_COLLADA;
    const char *label = has_nodes && node->mName.length ? model_label(asset, "node", node->mName.data, 0) : NULL;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (node->mMeshes[i] < asset->mesh_count)
            LIST_ADD(asset->instances, (model_instance){label, node->mMeshes[i], .transform = transform});
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_instances(asset, node->mChildren[i], affine_mul(transform, local_transform(node->mChildren[i])));
}

static bool has_vertices(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (scene->mMeshes[i]->mNumVertices)
            return true;
    return false;
}

static bool read_scene(model *asset, const struct aiScene *scene, location at, error *err) {
    if (!has_vertices(scene))
        return true;
    asset->material_count = scene->mNumMaterials + 1;
    asset->materials = ARENA_NEW(&asset->pool, model_material, asset->material_count);
    asset->images = ARENA_NEW(&asset->pool, model_image, TEXTURES_PER_MATERIAL * asset->material_count);
    asset->meshes = ARENA_NEW(&asset->pool, model_mesh, scene->mNumMeshes);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        asset->materials[i] = read_material(asset, scene, i);
    asset->materials[scene->mNumMaterials] = model_plain_material("the default material");
    size_t vertices = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *from = scene->mMeshes[i];
        model_mesh *part = &asset->meshes[asset->mesh_count++];
        part->label =
            model_label(asset, "mesh", strcmp(from->mName.data, "defaultobject") ? from->mName.data : NULL, i);
        part->material =
            &asset
                 ->materials[from->mMaterialIndex < scene->mNumMaterials ? from->mMaterialIndex : scene->mNumMaterials];
        read_vertices(from, part);
        read_morphs(asset, from, part);
        if (asset->pose)
            read_attributes(asset, from, part);
        if (!read_triangles(from, part))
            return error_at(err, at, "the model '%s' is damaged (%s uses a vertex that is not there); export it again",
                            asset->path, part->label);
        if (!part->morph_count && asset->format != MODEL_GLTF)
            model_mesh_join_equal_vertices(part);
        vertices += part->vertex_count;
        if (vertices > LIMIT_VERTICES)
            return error_at(err, at, "the model '%s' is past the limit of %d vertices; split it", asset->path,
                            LIMIT_VERTICES);
    }
    if (scene->mRootNode)
        add_instances(asset, scene->mRootNode,
                      asset->format == MODEL_FBX ? fbx_axes_transform(scene) : local_transform(scene->mRootNode));
    return true;
}

bool model_read_assimp(model *asset, location at, error *err) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    struct aiFileIO files = assimp_files();
    const struct aiScene *scene = aiImportFileExWithProperties(asset->path, aiProcess_Triangulate, &files, settings);
    aiReleasePropertyStore(settings);
    if (!scene) {
        const char *reason = aiGetErrorString();
        return error_at(err, at, "the model '%s' cannot be read (%.*s); check that it is whole, or export it as glTF",
                        asset->path, (int)strcspn(reason, "\r\n"), reason);
    }
    bool ok = read_scene(asset, scene, at, err);
    aiReleaseImport(scene);
    return ok;
}
