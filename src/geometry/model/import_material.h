/* A model's materials as the parts of a mesh keep them. */
#pragma once

#include "base/messages.h"
#include "geometry/mesh/mesh.h"
#include "geometry/model/model.h"

typedef struct {
    const model *asset;
    location at;
    bool need_normal_maps;
    messages *warnings;
    mesh *whole;           /* takes the images; it has room for all the model's */
    const image **decoded; /* by the model's image */
} material_import;

/* Fills in all of `look` but its triangles. */
bool import_material(const material_import *job, const model_mesh *stored, mesh_part *look, error *err);
