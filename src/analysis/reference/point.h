/* A point of an object's true surface, in object space, and the tangent frames that carry detail over it. */
#pragma once

#include "geometry/shape/shape.h"

typedef struct {
    dvec3 q, along[2]; /* the displaced position, and its derivatives along the base point's t and b */
    dvec3 detailed;    /* the unit normal, with relief if that was asked for */
    uint8_t excluded;  /* an `exclusion` */
    bool doubtful;     /* it may lie on a crease or a tear */

    dvec3 output, fp32; /* the position in the shader's own space, in fp64 and as fp32 gives it */
    double height;      /* of the relief, with its derivatives */
    double slope[2];
} surface_point;

static inline dvec3 surface_point_normal(const surface_point *point) {
    return dvec3_normalize(dvec3_cross(point->along[0], point->along[1]));
}

/* Columns: tangent, bitangent, normal. `normal` is a unit vector; the tangent is straightened against it. */
static inline dmat3 tangent_frame(dvec3 normal, dvec3 tangent, double handedness) {
    dvec3 t = dvec3_normalize(dvec3_reject(tangent, normal));
    return (dmat3){t, dvec3_scale(dvec3_cross(normal, t), handedness), normal};
}

/* A frame as most engines take it to the world: T by M and N by its inverse transpose, each normalised, and B rebuilt.
 * That keeps the slopes of a map under an uneven scale, where real geometry would have them stretched. */
static inline dmat3 engine_frame(dmat3 frame, dmat3 model) {
    dvec3 n = dvec3_normalize(dmat3_apply(dmat3_inverse_transpose(model), frame.z));
    double sign = dmat3_determinant(frame) * dmat3_determinant(model);
    return tangent_frame(n, dmat3_apply(model, frame.x), sign < 0 ? -1 : 1);
}

/* MikkTSpace bakes a map for the tangent and normal as the rasteriser blends them, neither made unit nor square. */
static inline dmat3 mikktspace_frame(dvec3 normal, dvec3 tangent, double handedness) {
    return (dmat3){tangent, dvec3_scale(dvec3_cross(normal, tangent), handedness), normal};
}
