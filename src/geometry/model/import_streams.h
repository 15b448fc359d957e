/* What a model leaves to the shader: its further attributes, joints and morph weights. */
#pragma once

#include "geometry/model/import.h"

/* One mesh of the model, at one place. */
typedef struct {
    const model_instance *instance;
    affine transform;        /* that its vertices get */
    model_mesh shape;        /* morphed and skinned, as far as was asked */
    const mesh *completed;   /* from `shape` */
    const uint32_t *origins; /* by vertex of `completed`: the one of `shape` */
    size_t first_vertex;     /* in the whole */
} imported_piece;

/* `whole` has its vertices and instances. False when the streams would be past the limit on a model's size. */
bool import_streams(const mesh_request *request, const model *asset, const imported_piece *pieces, size_t count,
                    mesh *whole, messages *warnings);
