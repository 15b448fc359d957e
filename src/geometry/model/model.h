/* A model file as it is stored: nothing is normalised, generated or transformed. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"
#include "geometry/image/image.h"

typedef struct {
    const char *name;  /* for messages */
    const char *path;  /* NULL when it is embedded, or cannot be had */
    const void *bytes; /* when it is embedded */
    size_t size;
    const char *fault; /* why it cannot be had, in words that follow its name; NULL if nothing is known against it */
    bool unlisted;     /* a stand-in for a texture that names no image; it is not among the model's */
} model_image;

/* Stored UVs to those at which an image is read: origin + u along_u + v along_v. Both have v = 0 at the bottom. */
typedef struct {
    dvec2 along_u, along_v, origin;
} uv_transform;

#define UV_TRANSFORM_IDENTITY ((uv_transform){{1, 0}, {0, 1}, {0, 0}})

typedef struct {
    const model_image *source; /* NULL when the material has no such texture */
    unsigned uv_set;
    uv_transform transform;
    image_wrap wrap[2];
} model_texture;

typedef struct {
    const char *label; /* "material 'stone'" */
    float color[3];    /* linear */
    model_texture diffuse, specular, normal;
    model_texture occlusion; /* in its red channel; only in glTF, and beside a normal map */
    float normal_strength;
    bool normal_may_be_height;  /* it sits in a bump slot, where only its pixels tell */
    bool double_sided, cut_out; /* the second: parts of it are transparent */
} model_material;

/* What the target adds at a weight of 1. Any array may be NULL. */
typedef struct {
    const char *label; /* "morph target 'smile'" */
    float (*positions)[3], (*normals)[3], (*tangents)[3];
} model_morph;

/* Values as the file stores them, under glTF's name for them: COLOR_0, TEXCOORD_1, JOINTS_0, _CUSTOM. */
typedef struct {
    const char *name;
    size_t components; /* 1 to 4 */
    float *values;
} model_attribute;

typedef struct {
    model_attribute *items;
    size_t count;
} model_attributes;

/* Another material that a mesh may have, by KHR_materials_variants. */
typedef struct {
    const char *label; /* "variant 'beach'" */
    const model_material *material;
    float (*own_uvs)[2]; /* when it reads another set than the mesh's own material */
} model_variant;

/* Triangles with one material; points and lines have vertices and no triangles. Only `positions` is always there. */
typedef struct model_mesh {
    const char *label; /* "mesh 'hull', primitive 2" */
    const model_material *material;
    size_t vertex_count, triangle_count, morph_count;
    float (*positions)[3], (*normals)[3];
    float (*tangents)[4];
    float (*uvs)[2]; /* the set that model_leading_texture reads, with v = 0 at the bottom */
    uint32_t *indices;
    uint32_t *smoothing_groups; /* by triangle, in an OBJ that has them in place of normals; a flat face has its own */
    model_morph *morphs;
    model_variant *variants; /* not for model_read_posed */
    size_t variant_count;
    model_attributes attributes;      /* only for model_read_posed */
    size_t file_mesh, file_primitive; /* in glTF, meshes[file_mesh].primitives[file_primitive] */
    bool file_compressed;             /* and whether that has Draco compression */
} model_mesh;

/* Each joint's global transform times its inverse bind matrix: from the mesh's space to the scene's. */
typedef struct {
    const affine *joints;
    size_t joint_count;
} model_skin;

typedef struct {
    const char *label; /* "node 'wheel'"; NULL when the file has no nodes to speak of */
    size_t mesh;
    affine transform;           /* the identity for a skinned node, which its joints alone place */
    const model_skin *skin;     /* NULL when there is none; every joint that the mesh weights is in it */
    const float *morph_weights; /* one for each of the mesh's morphs, or NULL */
    model_attributes own;       /* of EXT_mesh_gpu_instancing, for all the node's copies; this one's are at `copy` */
    size_t copy;
} model_instance;

typedef enum { MODEL_GLTF, MODEL_OBJ, MODEL_FBX, MODEL_COLLADA, MODEL_PLY, MODEL_STL, MODEL_FORMAT_COUNT } model_format;

typedef struct {
    const char *animation; /* its name or index; NULL leaves the nodes at rest */
    double time;           /* in seconds; outside an animation's keys the nearest holds */
} model_pose;

typedef struct {
    const char *path;
    model_format format;
    const model_pose *pose; /* NULL unless model_read_posed made it */
    model_image *images;
    model_material *materials;
    model_mesh *meshes;
    size_t image_count, material_count, mesh_count;
    LIST(model_instance) instances; /* what the scene draws; with no scene, every mesh once */
    const char *missing_library;    /* an OBJ's .mtl file that is not there, or NULL */
    arena pool;
} model;

/* Whether the path's extension is that of glTF, GLB, OBJ, FBX, Collada, PLY or STL. */
bool model_accepts(const char *path);

/* A file that is missing, damaged, without a mesh or past LIMIT_VERTICES is an error that names it, at `named_at`
 * (where the user gave its name, or {0}). Indices are in range. Images are not opened yet. */
model *model_read(const char *path, location named_at, error *err);

/* The same, but a file without a mesh gives a model that has none. */
model *model_read_any(const char *path, location named_at, error *err);

/* As model_read, with all that a draw needs: further attributes, skins and morph weights. `pose` must outlive the
 * model. */
model *model_read_posed(const char *path, const model_pose *pose, location named_at, error *err);
void model_destroy(model *asset);

/* NULL when there is none of that name. */
const model_attribute *model_find_attribute(model_attributes among, const char *name);

/* JOINTS_n and WEIGHTS_n, of four components each; false when the mesh has no such set. */
bool model_find_influences(const model_mesh *part, size_t set, const model_attribute **joints,
                           const model_attribute **weights);

/* Only regular local files are ever opened. */
image *model_read_image(const model *asset, const model_image *source, location named_at, error *err);

/* As image_unsupported_kind. */
const char *model_image_unsupported_kind(const model_image *source);

/* Whether both are read at the same coordinates. */
bool model_textures_coincide(const model_texture *a, const model_texture *b);

/* The texture whose UVs a mesh keeps: the normal map, or else the colour. */
static inline const model_texture *model_leading_texture(const model_material *material) {
    return material->normal.source ? &material->normal : &material->diffuse;
}

/* The mesh as it is in one of its variants. It shares every array with `part`. */
static inline model_mesh model_mesh_with_variant(const model_mesh *part, const model_variant *variant) {
    model_mesh worn = *part;
    worn.material = variant->material;
    if (model_leading_texture(variant->material)->uv_set != model_leading_texture(part->material)->uv_set)
        worn.uvs = variant->own_uvs;
    return worn;
}

static inline dvec2 uv_transform_apply(uv_transform m, const float uv[2]) {
    double u = uv[0], v = uv[1];
    return (dvec2){m.origin.x + u * m.along_u.x + v * m.along_v.x, m.origin.y + u * m.along_u.y + v * m.along_v.y};
}
