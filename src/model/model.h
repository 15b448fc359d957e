/* A model file as it is stored: nothing is normalised, generated or transformed. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"
#include "image/image.h"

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
    float normal_strength;
    bool normal_may_be_height; /* it sits in a bump slot, where only its pixels tell */
} model_material;

/* What the target adds at a weight of 1. Either array may be NULL. */
typedef struct {
    const char *label; /* "morph target 'smile'" */
    float (*positions)[3], (*normals)[3];
} model_morph;

/* Triangles with one material; points and lines have vertices and no triangles. Only `positions` is always there. */
typedef struct {
    const char *label; /* "mesh 'hull', primitive 2" */
    const model_material *material;
    size_t vertex_count, triangle_count, morph_count;
    float (*positions)[3], (*normals)[3];
    float (*tangents)[4];
    float (*uvs)[2]; /* the set that model_leading_texture reads, with v = 0 at the bottom */
    uint32_t *indices;
    model_morph *morphs;
} model_mesh;

typedef struct {
    const char *label; /* "node 'wheel'"; NULL when the file has no nodes to speak of */
    size_t mesh;
    affine transform;
} model_instance;

typedef enum { MODEL_GLTF, MODEL_OBJ, MODEL_FBX, MODEL_COLLADA, MODEL_PLY, MODEL_STL, MODEL_FORMAT_COUNT } model_format;

typedef struct {
    const char *path;
    model_format format;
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
void model_destroy(model *asset);

/* Only regular local files are ever opened. */
image *model_read_image(const model *asset, const model_image *source, location named_at, error *err);

/* The texture whose UVs a mesh keeps: the normal map, or else the colour. */
static inline const model_texture *model_leading_texture(const model_material *material) {
    return material->normal.source ? &material->normal : &material->diffuse;
}

static inline dvec2 uv_transform_apply(uv_transform m, const float uv[2]) {
    double u = uv[0], v = uv[1];
    return (dvec2){m.origin.x + u * m.along_u.x + v * m.along_v.x, m.origin.y + u * m.along_u.y + v * m.along_v.y};
}
