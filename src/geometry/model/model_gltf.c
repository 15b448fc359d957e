#include <stdlib.h>

#include "geometry/model/gltf_parts.h"

model_outcome model_read_gltf(model *asset, location at, error *err) {
    gltf_file file = {.asset = asset, .at = at, .err = err};
    model_outcome outcome = gltf_open(&file);
    size_t *firsts = NEW(size_t, json_array_size(gltf_list(&file, "meshes")) + 1);
    if (outcome == MODEL_READ &&
        !(gltf_read_materials(&file) && gltf_read_meshes(&file, firsts) && gltf_read_scene(&file, firsts)))
        outcome = MODEL_FAILED;
    free(firsts);
    gltf_close(&file);
    return outcome;
}
