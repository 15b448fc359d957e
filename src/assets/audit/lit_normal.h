/* The normal that a viewer lights a point of a model with. */
#pragma once

#include "geometry/image/map_statistics.h"
#include "geometry/model/model.h"

typedef struct {
    const model_mesh *part;
    map_texels map;       /* its picture is NULL to leave the normal map out */
    bool green_down;      /* how that is read */
    bool trusts_tangents; /* otherwise the bitangent points up the image, whatever w says */
} lit_surface;

/* A unit vector, for the front of the triangle; NaN where the stored normals give no direction. */
dvec3 lit_normal(const lit_surface *surface, size_t triangle, const double weights[3]);

/* From the winding; NaN with no area. */
dvec3 lit_face_normal(const model_mesh *part, size_t triangle);
