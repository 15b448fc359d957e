/* The versions and extensions of glTF that are understood. */
#include <stdlib.h>
#include <string.h>

#include "geometry/model/gltf_file.h"

static const char *const known_extensions[] = {
    /* Read. */
    GLTF_DRACO, "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing", "KHR_node_visibility", "KHR_animation_pointer", "KHR_texture_transform",
    "EXT_texture_webp", "KHR_materials_variants", "KHR_materials_pbrSpecularGlossiness",
    /* Their images are read where they have no fallback, or named as unreadable. */
    "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds",
    /* They change neither the surface nor its normal map. */
    "KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion", "KHR_materials_emissive_strength", "KHR_materials_ior", "KHR_materials_iridescence",
    "KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_materials_volume", "KHR_materials_volume_scatter", "KHR_lights_punctual", "EXT_lights_image_based",
    "EXT_lights_ies", "KHR_xmp", "KHR_xmp_json_ld", "KHR_node_selectability", "KHR_node_hoverability",
    "KHR_interactivity", "EXT_mesh_features", "EXT_instance_features", "EXT_structural_metadata", "EXT_mesh_manifold"};

bool gltf_requires(const gltf_file *file, const char *extension) {
    const json_t *names = gltf_list(file, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && !strcmp(name, extension))
            return true;
    }
    return false;
}

static bool is_known(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
        if (!strcmp(known_extensions[i], extension))
            return true;
    return false;
}

/* A later 2.x is readable as 2.0 unless its minVersion says otherwise. */
bool gltf_check_support(gltf_file *file) {
    const char *version = json_get_text(gltf_list(file, "asset"), "version");
    const char *least = json_get_text(gltf_list(file, "asset"), "minVersion");
    bool needs_later = strtod(least, NULL) > 2;
    if (needs_later || (version[0] && strtol(version, NULL, 10) != 2))
        return error_at(file->err, file->at,
                        "the model '%s' needs glTF version %.20s, which norma does not know; export it as glTF 2.0",
                        file->asset->path, needs_later ? least : version);
    const json_t *names = gltf_list(file, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && !is_known(name))
            return error_at(
                file->err, file->at,
                "the model '%s' requires the extension %.100s, which norma does not know; export it without",
                file->asset->path, name);
    }
    return true;
}
