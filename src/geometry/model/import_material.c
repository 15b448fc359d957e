#include "geometry/model/import_material.h"

#include <string.h>

#include "geometry/image/normal_texel.h"

static const image *decode_once(const material_import *job, const model_image *source, error *err) {
    const image **slot = source->fault ? NULL : &job->decoded[source - job->asset->images];
    if (slot && *slot)
        return *slot;
    image *picture = model_read_image(job->asset, source, job->at, err);
    if (slot && picture)
        *slot = job->whole->images[job->whole->image_count++] = picture;
    return picture;
}

static void warn_of(const material_import *job, const model_material *material, const error *fault) {
    messages_add(job->warnings, "%s: %s is drawn without a texture: %s", job->asset->path, material->label,
                 fault->reason);
}

static const image *load_color_map(const material_import *job, const model_material *material,
                                   const model_texture *texture) {
    error fault;
    if (!texture->source)
        return NULL;
    const image *picture = NULL;
    if (model_textures_coincide(texture, model_leading_texture(material)))
        picture = decode_once(job, texture->source, &fault);
    else
        error_write(&fault, ERR_INPUT, "'%s' has other UVs than the normal map, and a mesh keeps one set",
                    texture->source->name);
    if (!picture)
        warn_of(job, material, &fault);
    return picture;
}

bool import_material(const material_import *job, const model_mesh *stored, mesh_part *look, error *err) {
    const model_material *material = stored->material;
    *look = (mesh_part){
        .has_uvs = stored->uvs != NULL, .cut_out = material->cut_out, .normal_strength = material->normal_strength};
    memcpy(look->color, material->color, sizeof look->color);
    memcpy(look->wrap, model_leading_texture(material)->wrap, sizeof look->wrap);
    if (stored->uvs) {
        look->diffuse_map = load_color_map(job, material, &material->diffuse);
        look->specular_map = load_color_map(job, material, &material->specular);
    }
    if (!material->normal.source)
        return true;
    error fault;
    const image *picture = decode_once(job, material->normal.source, &fault);
    if (picture && material->normal_may_be_height && !normal_texel_is_plausible(picture))
        return true;
    if (picture && stored->uvs) {
        if (!normal_texel_is_plausible(picture))
            messages_add(job->warnings,
                         "%s: the normal map '%s' holds heights or colours, not normals; "
                         "`norma audit` says more",
                         job->asset->path, material->normal.source->name);
        look->normal_map = picture;
        return true;
    }
    if (picture)
        error_write_at(&fault, job->at, "%s of '%s' has a normal map but no UVs to read it with; export it with UVs",
                       stored->label, job->asset->path);
    if (job->need_normal_maps)
        *err = fault;
    else
        warn_of(job, material, &fault);
    return !job->need_normal_maps;
}
