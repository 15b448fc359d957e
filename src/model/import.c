#include "model/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "image/normal_texel.h"
#include "mesh/complete.h"

typedef struct {
    const model *asset;
    location at;
    bool need_normal_maps;
    json_t *warnings;
    mesh *whole;
    mesh **completed;      /* by the model's mesh; NULL when nothing draws it */
    mesh_part *looks;      /* by the model's mesh */
    const image **decoded; /* by the model's image */
} importing;

static void warn_once(const importing *job, json_t *warning) {
    for (size_t i = 0; i < json_array_size(job->warnings); i++) {
        if (json_equal(json_array_get(job->warnings, i), warning)) {
            json_decref(warning);
            return;
        }
    }
    json_array_append_new(job->warnings, warning);
}

static const image *decode_once(const importing *job, const model_image *source, error *err) {
    const image **slot = source->fault ? NULL : &job->decoded[source - job->asset->images];
    if (slot && *slot)
        return *slot;
    image *picture = model_read_image(job->asset, source, job->at, err);
    if (slot && picture)
        *slot = job->whole->images[job->whole->image_count++] = picture;
    return picture;
}

static void warn_of(const importing *job, const model_material *material, const error *fault) {
    warn_once(job,
              json_format("%s: %s is drawn without a texture: %s", job->asset->path, material->label, fault->reason));
}

static bool same_mapping(const model_texture *a, const model_texture *b) {
    static const float corners[3][2] = {{0, 0}, {1, 0}, {0, 1}};
    for (size_t i = 0; i < 3; i++) {
        dvec2 p = uv_transform_apply(a->transform, corners[i]), q = uv_transform_apply(b->transform, corners[i]);
        if (p.x != q.x || p.y != q.y)
            return false;
    }
    return a->uv_set == b->uv_set;
}

static const image *load_color_map(const importing *job, const model_material *material, const model_texture *texture) {
    error fault;
    if (!texture->source)
        return NULL;
    const image *picture = NULL;
    if (same_mapping(texture, model_leading_texture(material)))
        picture = decode_once(job, texture->source, &fault);
    else
        error_write(&fault, ERR_INPUT, "'%s' has other UVs than the normal map, and a mesh keeps one set",
                    texture->source->name);
    if (!picture)
        warn_of(job, material, &fault);
    return picture;
}

static bool load_look(const importing *job, const model_mesh *stored, mesh_part *look, error *err) {
    const model_material *material = stored->material;
    *look = (mesh_part){.has_uvs = stored->uvs != NULL, .normal_strength = material->normal_strength};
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

/* A node scaled to nothing is a common way of hiding it. */
static bool is_drawn(const importing *job, const model_instance *instance) {
    return job->asset->meshes[instance->mesh].triangle_count &&
           isnormal(dmat3_determinant(instance->transform.linear)) && dvec3_is_finite(instance->transform.offset);
}

static void add_instance(const importing *job, const model_instance *instance) {
    mesh *whole = job->whole;
    const mesh *from = job->completed[instance->mesh];
    dmat3 linear = instance->transform.linear, normal_matrix = dmat3_inverse_transpose(linear);
    bool mirrored = dmat3_determinant(linear) < 0;
    for (size_t i = 0; i < from->vertex_count; i++) {
        mesh_vertex vertex = from->vertices[i];
        dvec3_store(vertex.position, affine_apply(instance->transform, dvec3_load(vertex.position)));
        dvec3 normal = dvec3_normalize(dmat3_apply(normal_matrix, dvec3_load(vertex.normal)));
        dvec3_store(vertex.normal, normal);
        dvec3_store(vertex.tangent,
                    dvec3_normalize(dvec3_reject(dmat3_apply(linear, dvec3_load(vertex.tangent)), normal)));
        vertex.tangent[3] *= mirrored ? -1.0f : 1.0f;
        whole->vertices[whole->vertex_count + i] = vertex;
    }
    uint32_t *indices = whole->indices + 3 * whole->triangle_count;
    for (size_t i = 0; i < 3 * from->triangle_count; i++)
        indices[i] = (uint32_t)whole->vertex_count + from->indices[mirrored ? i - i % 3 + (3 - i % 3) % 3 : i];
    mesh_part *part = &whole->parts[whole->part_count++];
    *part = job->looks[instance->mesh];
    part->first_triangle = whole->triangle_count;
    part->triangle_count = from->triangle_count;
    whole->vertex_count += from->vertex_count;
    whole->triangle_count += from->triangle_count;
}

static bool assemble(const importing *job, error *err) {
    const model *asset = job->asset;
    const model_instance *instances = asset->instances.items;
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < asset->instances.count; i++) {
        size_t index = instances[i].mesh;
        if (!is_drawn(job, &instances[i]))
            continue;
        if (!job->completed[index]) {
            job->completed[index] = mesh_complete(&asset->meshes[index], asset->format == MODEL_GLTF);
            if (!load_look(job, &asset->meshes[index], &job->looks[index], err))
                return false;
        }
        vertices += job->completed[index]->vertex_count;
        triangles += job->completed[index]->triangle_count;
        if (vertices > LIMIT_VERTICES || triangles > 2 * (size_t)LIMIT_VERTICES)
            return error_at(err, job->at,
                            "the model '%s' is past the limit of %d vertices, with its instances; split it",
                            asset->path, LIMIT_VERTICES);
    }
    if (!triangles)
        return error_at(err, job->at, "the model '%s' draws no triangles; export it with its faces", asset->path);
    job->whole->vertices = NEW(mesh_vertex, vertices);
    job->whole->indices = NEW(uint32_t, 3 * triangles);
    job->whole->parts = NEW(mesh_part, asset->instances.count);
    for (size_t i = 0; i < asset->instances.count; i++)
        if (is_drawn(job, &instances[i]) && job->completed[instances[i].mesh]->triangle_count)
            add_instance(job, &instances[i]);
    return true;
}

mesh *mesh_import(const char *path, location named_at, bool need_normal_maps, json_t *warnings, error *err) {
    model *asset = model_read(path, named_at, err);
    if (!asset)
        return NULL;
    importing job = {asset,
                     named_at.file ? named_at : (location){.file = path},
                     need_normal_maps,
                     warnings,
                     NEW(mesh, 1),
                     NEW(mesh *, asset->mesh_count),
                     NEW(mesh_part, asset->mesh_count),
                     NEW(const image *, asset->image_count)};
    job.whole->images = NEW(image *, asset->image_count);
    bool ok = assemble(&job, err);
    for (size_t i = 0; i < asset->mesh_count; i++)
        mesh_destroy(job.completed[i]);
    free(job.completed);
    free(job.looks);
    free(job.decoded);
    model_destroy(asset);
    if (!ok)
        mesh_destroy(job.whole);
    return ok ? job.whole : NULL;
}
