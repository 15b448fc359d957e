/* Normals that point to the back of their faces. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

typedef enum {
    OPPOSED_NOWHERE, /* or only at strays, such as the folds of a scan */
    OPPOSED_IN_PART,
    OPPOSED_THROUGHOUT,
} opposed_extent;

opposed_extent opposed_normals_find(const measured_mesh *m);

static inline bool face_is_opposed(const measured_face *face) { return face->facing == FACING_AGAINST && !face->bent; }
