#include "geometry/model/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "geometry/model/complete_attributes.h"
#include "geometry/model/deform.h"
#include "geometry/model/import_material.h"
#include "geometry/model/import_streams.h"
#include "geometry/model/model_reader.h"

/* What is known of one of the model's meshes. */
typedef struct {
    imported_piece latest; /* whose vertices serve again unless they are skinned or morphed otherwise */
    mesh_part look;
    size_t drawn_count;
} mesh_use;

typedef struct {
    const mesh_request *request;
    const model *asset;
    material_import looks;
    mesh *whole;
    mesh_use *uses;
    LIST(imported_piece) pieces;
    LIST(mesh *) completed;
    LIST(uint32_t *) origins;
    arena pool;
} import_state;

/* A node scaled to nothing is a common way of hiding it. */
static bool is_drawn(const import_state *job, const model_instance *instance) {
    return job->asset->meshes[instance->mesh].triangle_count &&
           isnormal(dmat3_determinant(instance->transform.linear)) && dvec3_is_finite(instance->transform.offset);
}

static const model_skin *baked_skin(const import_state *job, const model_instance *instance) {
    return job->request->shader_skins ? NULL : instance->skin;
}

static const float *baked_weights(const import_state *job, const model_instance *instance) {
    for (size_t m = 0; instance->morph_weights && m < job->asset->meshes[instance->mesh].morph_count; m++)
        if (instance->morph_weights[m] != 0 && !job->request->shader_morphs)
            return instance->morph_weights;
    return NULL;
}

static bool same_transform(affine a, affine b) {
    return dvec3_distance(a.linear.x, b.linear.x) + dvec3_distance(a.linear.y, b.linear.y) +
               dvec3_distance(a.linear.z, b.linear.z) + dvec3_distance(a.offset, b.offset) ==
           0;
}

/* Gives the whole its instances, if the nth drawing of every mesh is at the same place and none is deformed apart. */
static void find_common_instances(const import_state *job) {
    const model *asset = job->asset;
    LIST(affine) places = {0};
    const model_instance **firsts = NEW(const model_instance *, asset->mesh_count);
    bool common = true;
    for (size_t i = 0; common && i < asset->instances.count; i++) {
        const model_instance *instance = &asset->instances.items[i];
        if (!asset->meshes[instance->mesh].triangle_count)
            continue;
        size_t nth = job->uses[instance->mesh].drawn_count++;
        const model_instance *first = firsts[instance->mesh] = nth ? firsts[instance->mesh] : instance;
        if (nth >= places.count)
            LIST_ADD(places, instance->transform);
        common = same_transform(places.items[nth], instance->transform) && is_drawn(job, instance) &&
                 instance->skin == first->skin && baked_weights(job, instance) == baked_weights(job, first);
    }
    for (size_t i = 0; i < asset->mesh_count; i++)
        common &= !job->uses[i].drawn_count || job->uses[i].drawn_count == places.count;
    free(firsts);
    if (common && places.count > 1) {
        job->whole->instances = places.items;
        job->whole->instance_count = places.count;
    } else {
        free(places.items);
    }
}

static bool add_piece(import_state *job, const model_instance *instance, error *err) {
    const model_mesh *stored = &job->asset->meshes[instance->mesh];
    mesh_use *use = &job->uses[instance->mesh];
    imported_piece *piece = &use->latest;
    const model_instance *before = piece->instance;
    if (before && job->whole->instance_count)
        return true;
    if (!before && !import_material(&job->looks, stored, &use->look, err))
        return false;
    const model_skin *skin = baked_skin(job, instance);
    const float *weights = baked_weights(job, instance);
    if (!before || skin != baked_skin(job, before) || weights != baked_weights(job, before)) {
        uint32_t *origins;
        model_mesh source = *stored;
        source.morph_count = weights || job->request->shader_morphs ? source.morph_count : 0;
        piece->shape = model_deform(&source, weights, skin, &job->pool);
        mesh *completed = mesh_complete(&piece->shape, job->asset->format == MODEL_GLTF, &origins);
        LIST_ADD(job->completed, completed);
        LIST_ADD(job->origins, origins);
        piece->completed = completed;
        piece->origins = origins;
    }
    piece->instance = instance;
    piece->transform = job->whole->instance_count ? AFFINE_IDENTITY : instance->transform;
    piece->first_vertex = job->whole->vertex_count;
    job->whole->vertex_count += piece->completed->vertex_count;
    job->whole->triangle_count += piece->completed->triangle_count;
    if (piece->completed->triangle_count)
        LIST_ADD(job->pieces, *piece);
    return true;
}

static void place_piece(const import_state *job, const imported_piece *piece, size_t first_triangle) {
    mesh *whole = job->whole;
    const mesh *from = piece->completed;
    dmat3 linear = piece->transform.linear, normal_matrix = dmat3_inverse_transpose(linear);
    bool mirrored = dmat3_determinant(linear) < 0;
    for (size_t i = 0; i < from->vertex_count; i++) {
        mesh_vertex vertex = from->vertices[i];
        dvec3_store(vertex.position, affine_apply(piece->transform, dvec3_load(vertex.position)));
        dvec3_store(vertex.normal, dvec3_normalize(dmat3_apply(normal_matrix, dvec3_load(vertex.normal))));
        dvec3_store(vertex.tangent, dvec3_normalize(dmat3_apply(linear, dvec3_load(vertex.tangent))));
        vertex.tangent[3] *= mirrored ? -1.0f : 1.0f;
        whole->vertices[piece->first_vertex + i] = vertex;
    }
    uint32_t *indices = whole->indices + 3 * first_triangle;
    for (size_t i = 0; i < 3 * from->triangle_count; i++)
        indices[i] = (uint32_t)piece->first_vertex + from->indices[mirrored ? i - i % 3 + (3 - i % 3) % 3 : i];
    mesh_part *part = &whole->parts[whole->part_count++];
    *part = job->uses[piece->instance->mesh].look;
    part->first_triangle = first_triangle;
    part->triangle_count = from->triangle_count;
}

static bool assemble(import_state *job, error *err) {
    const model *asset = job->asset;
    mesh *whole = job->whole;
    location at = job->looks.at;
    if (job->request->shader_instances)
        find_common_instances(job);
    size_t copies = whole->instance_count ? whole->instance_count : 1;
    for (size_t i = 0; i < asset->instances.count; i++) {
        if (is_drawn(job, &asset->instances.items[i]) && !add_piece(job, &asset->instances.items[i], err))
            return false;
        if (whole->vertex_count * copies > LIMIT_VERTICES ||
            whole->triangle_count * copies > 2 * (size_t)LIMIT_VERTICES)
            return error_at(err, at, "the model '%s' is past the limit of %d vertices, with its instances; split it",
                            asset->path, LIMIT_VERTICES);
    }
    if (!whole->triangle_count)
        return error_at(err, at, "the model '%s' draws no triangles; export it with its faces", asset->path);
    whole->vertices = NEW(mesh_vertex, whole->vertex_count);
    whole->indices = NEW(uint32_t, 3 * whole->triangle_count);
    whole->parts = NEW(mesh_part, job->pieces.count);
    for (size_t i = 0, triangles = 0; i < job->pieces.count; i++) {
        place_piece(job, &job->pieces.items[i], triangles);
        triangles += job->pieces.items[i].completed->triangle_count;
    }
    return import_streams(job->request, asset, job->pieces.items, job->pieces.count, whole, job->looks.warnings) ||
           error_at(err, at, "the attributes of the model '%s' are past the limit of %zu MiB; split it", asset->path,
                    (size_t)LIMIT_UNPACKED_MIB);
}

mesh *mesh_load(const mesh_request *request, messages *warnings, error *err) {
    model *asset = model_read_posed(request->path, &request->pose, request->named_at, err);
    if (!asset)
        return NULL;
    mesh *whole = NEW(mesh, 1);
    whole->images = NEW(image *, asset->image_count);
    location at = request->named_at.file ? request->named_at : (location){.file = request->path};
    import_state job = {request,
                        asset,
                        {asset, at, request->need_normal_maps, warnings, whole, NEW(const image *, asset->image_count)},
                        whole,
                        .uses = NEW(mesh_use, asset->mesh_count)};
    bool ok = assemble(&job, err);
    for (size_t i = 0; i < job.completed.count; i++) {
        mesh_destroy(job.completed.items[i]);
        free(job.origins.items[i]);
    }
    free(job.completed.items);
    free(job.origins.items);
    free(job.pieces.items);
    free(job.uses);
    free(job.looks.decoded);
    arena_free(&job.pool);
    model_destroy(asset);
    if (!ok)
        mesh_destroy(whole);
    return ok ? whole : NULL;
}
