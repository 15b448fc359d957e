/* The images and materials of a glTF 2.0 file. */
#include <string.h>

#include "base/text.h"
#include "geometry/model/gltf_parts.h"

enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static bool read_image(gltf_file *file, const json_t *item, size_t index, model_image *source) {
    arena *pool = &file->asset->pool;
    const char *uri = json_get_text(item, "uri"), *name = json_get_text(item, "name");
    if (uri[0] && !string_starts_with(uri, "data:")) {
        *source = model_image_in_file(file->asset, model_uri_path(file->asset, uri));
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
    double angle = gltf_number(json_object_get(transform, "rotation"), 0), c = cos(angle), s = sin(angle);
    double u_scale = gltf_element(transform, "scale", 0, 1), v_scale = gltf_element(transform, "scale", 1, 1);
    return (uv_transform){{c * u_scale, s * u_scale},
                          {-s * v_scale, c * v_scale},
                          {gltf_element(transform, "offset", 0, 0) + s * v_scale,
                           1 - gltf_element(transform, "offset", 1, 0) - c * v_scale}};
}

static image_wrap read_wrap(const json_t *sampler, const char *key) {
    size_t mode = gltf_whole(json_object_get(sampler, key), 0);
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

/* A viewer takes WebP over the texture's plain source. The other extensions count only where there is neither. */
static const json_t *image_index_of(const json_t *texture) {
    const json_t *holders[] = {
        gltf_extension(texture, "EXT_texture_webp"), texture, gltf_extension(texture, "KHR_texture_basisu"),
        gltf_extension(texture, "EXT_texture_avif"), gltf_extension(texture, "MSFT_texture_dds")};
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        if (json_object_get(holders[i], "source"))
            return json_object_get(holders[i], "source");
    return NULL;
}

static bool read_texture(gltf_file *file, const json_t *use, model_texture *out) {
    static const model_image no_source = {"(none)", .fault = "has no source; add one to the texture", .unlisted = true};
    if (!use)
        return true;
    const json_t *texture = gltf_item(file, "textures", json_object_get(use, "index"));
    if (!texture)
        return false;
    const json_t *transform = gltf_extension(use, "KHR_texture_transform"), *index = image_index_of(texture);
    const json_t *sampler =
        json_array_get(gltf_list(file, "samplers"), gltf_whole(json_object_get(texture, "sampler"), SIZE_MAX));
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
    const json_t *glossy = gltf_extension(item, "KHR_materials_pbrSpecularGlossiness");
    const json_t *surface = glossy ? glossy : json_object_get(item, "pbrMetallicRoughness");
    const json_t *normal = json_object_get(item, "normalTexture");
    for (size_t c = 0; c < 3; c++)
        material->color[c] = (float)gltf_element(surface, glossy ? "diffuseFactor" : "baseColorFactor", c, 1);
    material->double_sided = json_is_true(json_object_get(item, "doubleSided"));
    const char *alpha = json_get_text(item, "alphaMode");
    material->cut_out = !strcmp(alpha, "MASK") || !strcmp(alpha, "BLEND");
    material->normal_strength = (float)gltf_number(json_object_get(normal, "scale"), 1);
    return read_texture(file, json_object_get(surface, glossy ? "diffuseTexture" : "baseColorTexture"),
                        &material->diffuse) &&
           read_texture(file, json_object_get(glossy, "specularGlossinessTexture"), &material->specular) &&
           read_texture(file, normal, &material->normal) &&
           read_texture(file, normal ? json_object_get(item, "occlusionTexture") : NULL, &material->occlusion);
}

bool gltf_read_materials(gltf_file *file) {
    model *asset = file->asset;
    const json_t *list = gltf_list(file, "materials");
    size_t count = json_array_size(list);
    asset->image_count = json_array_size(gltf_list(file, "images"));
    asset->images = ARENA_NEW(&asset->pool, model_image, asset->image_count);
    asset->material_count = count + 1;
    asset->materials = ARENA_NEW(&asset->pool, model_material, count + 1);
    asset->materials[count] = model_plain_material("the default material");
    for (size_t i = 0; i < count; i++)
        if (!read_material(file, json_array_get(list, i), i, &asset->materials[i]))
            return false;
    return true;
}
