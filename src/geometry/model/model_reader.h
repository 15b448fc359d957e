/* The readers behind model_read, and what they share. */
#pragma once

#include "base/limits.h"
#include "geometry/model/model.h"

/* Sizes that a binary buffer or a model file may have. */
#define MODEL_MOST_BYTES ((size_t)UINT32_MAX)

#define MODEL_MOST_UNPACKED_BYTES ((size_t)LIMIT_UNPACKED_MIB << 20)

/* Further attributes of a mesh or an instance that are read; GL binds far fewer. */
enum { MODEL_MOST_ATTRIBUTES = 256 };

typedef enum { MODEL_READ, MODEL_FAILED, MODEL_NOT_MINE } model_outcome;

/* glTF 2.0; 1.0 is not its own. An importer would hide what an audit looks for: it folds a tangent's w into a
 * bitangent, and drops tangents that have no normals, and meshes that no scene uses. */
model_outcome model_read_gltf(model *asset, location at, error *err);

bool model_read_obj(model *asset, location at, error *err);
bool model_read_ply(model *asset, location at, error *err);

/* FBX, Collada, STL and glTF 1.0. */
bool model_read_assimp(model *asset, location at, error *err);

/* "KIND 'NAME'", or "KIND INDEX" when it has no name. */
const char *model_label(model *asset, const char *kind, const char *name, size_t index);

/* White and untextured. */
model_material model_plain_material(const char *label);

bool model_is_regular_file(const char *path);

/* The regular file that the model means by `written`, or NULL. Exporters leave backslashes, folders of their own
 * machine and the wrong letter case, so the file's bare name beside the model counts too. */
const char *model_find_file(model *asset, const char *written);
const char *model_find_file_from(model *asset, const char *naming_file, const char *written);
model_image model_image_in_file(model *asset, const char *written);

/* The file name that a URI spells with %20 and the like, kept in the model's pool. */
const char *model_uri_path(model *asset, const char *uri);

/* What its first bytes show to be wrong with a file, in words that follow its name; NULL if nothing. */
const char *model_fault_at_start(const char *path);

/* Moves vertex i to ids[i], of `count` in all, and renumbers the triangles. No id may exceed its index; UINT32_MAX
 * drops a vertex that no triangle uses. */
void model_mesh_renumber(model_mesh *part, const uint32_t *ids, size_t count);

/* Merges vertices that agree in everything. The mesh has no morph targets. */
void model_mesh_join_equal_vertices(model_mesh *part);
