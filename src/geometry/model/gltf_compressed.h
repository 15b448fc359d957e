/* glTF's two kinds of compression: meshopt packs a buffer view, and Draco a whole primitive. */
#pragma once

#include "geometry/model/gltf_file.h"

/* Adds up what the file says that its compressed parts hold, and refuses it if that is past the limits. */
bool gltf_check_unpacked_size(gltf_file *file);

/* The view's meshopt extension, or NULL when it has none or keeps plain bytes too. */
const json_t *gltf_meshopt_of(const gltf_file *file, const json_t *view);

/* `out` lasts until the file is closed. */
bool gltf_meshopt_decode(gltf_file *file, const json_t *packing, size_t view_index, byte_span *out);

/* The Draco id of the attribute that this accessor describes in the entered primitive, or NULL. */
const json_t *gltf_draco_attribute(const gltf_file *file, const json_t *accessor_index);
