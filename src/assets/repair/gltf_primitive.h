/* Puts a repaired mesh back into its glTF primitive. */
#pragma once

#include "assets/repair/gltf_rewriter.h"
#include "assets/repair/repair_pass.h"

/* Attributes that did not change stay as they are stored, unless vertices were added or the primitive has Draco
 * compression, which it loses; even then they keep their values and types. */
bool gltf_primitive_rewrite(gltf_rewriter *store, const model_mesh *part, const mesh_edit *edit);
