/* Puts a repaired mesh back into its glTF primitive. */
#pragma once

#include "assets/repair/gltf_rewriter.h"
#include "assets/repair/repair_pass.h"

/* Attributes that did not change stay as they are stored, unless vertices were added; even then they keep their values
 * and types. A Draco primitive is compressed again, unless the file has a plain copy of it too: then only that is kept.
 */
bool gltf_primitive_rewrite(gltf_rewriter *store, const model_mesh *part, const mesh_edit *edit);
